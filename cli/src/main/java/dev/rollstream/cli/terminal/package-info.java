/** What reaches the user's terminal: safe text, columns and logs. */
@NullMarked
package dev.rollstream.cli.terminal;

import org.jspecify.annotations.NullMarked;
