/** Stands between a real client and its server, passes their bytes on unchanged, and records them. */
@NullMarked
package dev.mcpconformance.internal.trace;

import org.jspecify.annotations.NullMarked;
