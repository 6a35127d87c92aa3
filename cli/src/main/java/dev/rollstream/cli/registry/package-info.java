/** A small schema registry that speaks Confluent's REST API. */
@NullMarked
package dev.rollstream.cli.registry;

import org.jspecify.annotations.NullMarked;
