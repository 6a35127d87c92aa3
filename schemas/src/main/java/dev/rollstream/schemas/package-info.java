/** The topics, their keys, and how their values are written. */
@NullMarked
package dev.rollstream.schemas;

import org.jspecify.annotations.NullMarked;
