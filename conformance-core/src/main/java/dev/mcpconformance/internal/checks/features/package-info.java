/** Checks of lists, resources, prompts, completion and logging. */
@NullMarked
package dev.mcpconformance.internal.checks.features;

import org.jspecify.annotations.NullMarked;
