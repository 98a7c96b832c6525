/** Shows a run's results as dynamic tests, for JUnit and for the command line. */
@NullMarked
package dev.mcpconformance.internal.junit;

import org.jspecify.annotations.NullMarked;
