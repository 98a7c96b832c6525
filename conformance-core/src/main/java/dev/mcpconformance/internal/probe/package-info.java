/** What a check talks through: connections, the two eras, and what is known of the server. */
@NullMarked
package dev.mcpconformance.internal.probe;

import org.jspecify.annotations.NullMarked;
