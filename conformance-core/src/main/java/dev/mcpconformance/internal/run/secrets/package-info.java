/** Decides what outputs may show, and masks the rest. */
@NullMarked
package dev.mcpconformance.internal.run.secrets;

import org.jspecify.annotations.NullMarked;
