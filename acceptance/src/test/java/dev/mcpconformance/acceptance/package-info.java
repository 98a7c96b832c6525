/** Runs of the packaged kit on real servers. */
@NullMarked
package dev.mcpconformance.acceptance;

import org.jspecify.annotations.NullMarked;
