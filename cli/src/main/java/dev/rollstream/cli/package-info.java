/** The rollstream command. */
@NullMarked
package dev.rollstream.cli;

import org.jspecify.annotations.NullMarked;
