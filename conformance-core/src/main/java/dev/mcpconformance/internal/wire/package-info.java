/** What crosses the wire: frames, messages and ids, exactly as written. */
@NullMarked
package dev.mcpconformance.internal.wire;

import org.jspecify.annotations.NullMarked;
