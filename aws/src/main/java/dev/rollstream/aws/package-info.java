/** Reaches AWS, and reads Auto Scaling groups into records that are free of the SDK's types. */
@NullMarked
package dev.rollstream.aws;

import org.jspecify.annotations.NullMarked;
