/** How a server says where to log in, and how it checks the tokens that it gets. */
@NullMarked
package dev.mcpconformance.internal.checks.auth;

import org.jspecify.annotations.NullMarked;
