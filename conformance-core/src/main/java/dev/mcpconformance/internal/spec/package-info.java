/** Revisions, requirements and links to the specification. */
@NullMarked
package dev.mcpconformance.internal.spec;

import org.jspecify.annotations.NullMarked;
