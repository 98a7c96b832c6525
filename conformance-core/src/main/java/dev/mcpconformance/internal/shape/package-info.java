/** The shape of each message in each revision, and where a message departs from it. */
@NullMarked
package dev.mcpconformance.internal.shape;

import org.jspecify.annotations.NullMarked;
