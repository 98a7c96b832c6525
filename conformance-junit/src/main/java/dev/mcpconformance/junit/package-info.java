/** The kit as JUnit tests. */
@NullMarked
package dev.mcpconformance.junit;

import org.jspecify.annotations.NullMarked;
