/** The phases of a revision: sweep, confirm and shrink. */
@NullMarked
package dev.mcpconformance.internal.engine;

import org.jspecify.annotations.NullMarked;
