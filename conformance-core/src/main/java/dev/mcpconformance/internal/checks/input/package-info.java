/** Checks of calls that ask their client for input: elicitation, sampling, and the rounds of 2026-07-28. */
@NullMarked
package dev.mcpconformance.internal.checks.input;

import org.jspecify.annotations.NullMarked;
