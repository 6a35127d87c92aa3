/** The flags that several commands share. */
@NullMarked
package dev.rollstream.cli.options;

import org.jspecify.annotations.NullMarked;
