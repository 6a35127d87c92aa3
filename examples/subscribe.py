#!/usr/bin/env python3
"""Follows rollout-state with Confluent's own client, and no rollstream code.

    pip install 'confluent-kafka[avro,schemaregistry]'
    python examples/subscribe.py
"""

import argparse
import sys
import uuid
from typing import Any

from confluent_kafka import Consumer, KafkaException, Message
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.schema_registry.error import SchemaRegistryError
from confluent_kafka.serialization import MessageField, SerializationContext, SerializationError


def describe(state: dict[str, Any] | None) -> str:
    if state is None:  # A tombstone.
        return "deleted"
    fleet = state["fleet"]
    counts = f" ready={fleet['readyReplicas']} allocated={fleet['allocatedReplicas']}" if fleet else ""
    return f"{state['phase']}{counts} {state['message']!r}"


def show(record: Message, deserialize: AvroDeserializer) -> None:
    key = (record.key() or b"").decode(errors="replace")  # <cluster>/<kind>/<namespace>/<name>
    try:
        state = deserialize(record.value(), SerializationContext(record.topic(), MessageField.VALUE))
        print(key, describe(state), flush=True)
    except (SerializationError, SchemaRegistryError, EOFError, LookupError, ValueError) as error:
        print(f"skipped offset {record.offset()} of partition {record.partition()}: {error}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints every rollout's state, and each change to it.")
    parser.add_argument("--bootstrap-servers", default="127.0.0.1:9092")
    parser.add_argument("--schema-registry-url", default="http://127.0.0.1:8081")
    parser.add_argument("--topic-prefix", default="")
    options = parser.parse_args()

    deserialize = AvroDeserializer(SchemaRegistryClient({"url": options.schema_registry_url}))
    consumer = Consumer({
        "bootstrap.servers": options.bootstrap_servers,
        # The topic is compacted, so a new group that starts at the beginning learns of every rollout.
        "group.id": f"subscribe-{uuid.uuid4()}",
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
        # The orchestrator writes in transactions, and an aborted one was never decided.
        "isolation.level": "read_committed",
    })
    consumer.subscribe([options.topic_prefix + "rollout-state"])
    try:
        while True:
            record = consumer.poll(1.0)
            if record is None:
                continue
            if record.error():
                raise KafkaException(record.error())
            show(record, deserialize)
    except KeyboardInterrupt:
        pass
    finally:
        consumer.close()


if __name__ == "__main__":
    main()
