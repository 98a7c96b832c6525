/** Lets the kit's own modules see behind the published types, without publishing what is there. */
@NullMarked
package dev.mcpconformance.internal.api;

import org.jspecify.annotations.NullMarked;
