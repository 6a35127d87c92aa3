/** A model of Auto Scaling groups, whose instances become the Nodes of the Agones model. */
@NullMarked
package dev.rollstream.sim.asg;

import org.jspecify.annotations.NullMarked;
