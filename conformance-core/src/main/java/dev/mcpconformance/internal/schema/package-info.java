/** JSON Schema, as tools use it. Nothing here fetches anything, and all work is bounded. */
@NullMarked
package dev.mcpconformance.internal.schema;

import org.jspecify.annotations.NullMarked;
