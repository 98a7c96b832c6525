/** Traffic as a file of JSON Lines: written as it passes, and read back in order. */
@NullMarked
package dev.mcpconformance.internal.recording;

import org.jspecify.annotations.NullMarked;
