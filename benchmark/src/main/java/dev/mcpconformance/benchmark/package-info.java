/** Benchmarks of whole processes. Each runs from the root of the checkout. */
@NullMarked
package dev.mcpconformance.benchmark;

import org.jspecify.annotations.NullMarked;
