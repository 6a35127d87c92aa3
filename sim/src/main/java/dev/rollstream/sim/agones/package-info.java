/**
 * The rules of Agones, the scheduler, kubelets, game binaries and players. They know the world only through {@link
 * dev.rollstream.sim.agones.World}, and run on one thread. Listeners only take notes and schedule; every write is made
 * by a scheduled action that looks at the present state, so an action that was cut short can simply be run again.
 */
@NullMarked
package dev.rollstream.sim.agones;

import org.jspecify.annotations.NullMarked;
