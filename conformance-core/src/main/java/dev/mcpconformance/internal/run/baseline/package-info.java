/** Known failures, and their file. */
@NullMarked
package dev.mcpconformance.internal.run.baseline;

import org.jspecify.annotations.NullMarked;
