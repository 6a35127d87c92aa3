/** The actuator's watches on Kubernetes, and its requests to it. */
@NullMarked
package dev.rollstream.actuator.kubernetes;

import org.jspecify.annotations.NullMarked;
