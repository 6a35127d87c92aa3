/** The actuator's seam to AWS. */
@NullMarked
package dev.rollstream.actuator.aws;

import org.jspecify.annotations.NullMarked;
