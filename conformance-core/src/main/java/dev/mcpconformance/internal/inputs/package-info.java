/** What may be sent: questions, their usual answers, and kinds of id. */
@NullMarked
package dev.mcpconformance.internal.inputs;

import org.jspecify.annotations.NullMarked;
