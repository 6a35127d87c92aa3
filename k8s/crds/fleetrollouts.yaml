apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleetrollouts.rollstream.dev
spec:
  group: rollstream.dev
  scope: Namespaced
  names:
    kind: FleetRollout
    listKind: FleetRolloutList
    plural: fleetrollouts
    singular: fleetrollout
    shortNames: [fro]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.labelSelector
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Desired, type: integer, jsonPath: .status.desired}
        - {name: Current, type: integer, jsonPath: .status.replicas}
        - {name: Allocated, type: integer, jsonPath: .status.allocatedReplicas}
        - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
        - {name: Revision, type: string, jsonPath: .status.targetRevision}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: .status.message, priority: 1}
      schema:
        openAPIV3Schema:
          description: A fleet of Agones game servers that rollstream scales and rolls out.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata:
              type: object
              properties:
                # The name becomes a label's value.
                name: {type: string, maxLength: 63}
            spec:
              description: An Agones Fleet's spec, with minReadySeconds and an autoscaler.
              type: object
              required: [template]
              properties:
                replicas:
                  description: The servers that are wanted, Allocated and Reserved ones included. Ignored when there is an autoscaler.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 0
                minReadySeconds:
                  description: How long a new server must stay up before it counts.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 0
                scheduling:
                  description: Whether Agones packs servers onto few nodes, or spreads them.
                  type: string
                  enum: [Packed, Distributed]
                  default: Packed
                strategy:
                  description: How idle servers of an old template are replaced. Allocated and Reserved ones are always left to finish.
                  type: object
                  default: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
                  x-kubernetes-validations:
                    - rule: >-
                        self.type == 'Recreate'
                        || !(type(self.rollingUpdate.maxSurge) == int ? self.rollingUpdate.maxSurge == 0 : self.rollingUpdate.maxSurge == '0%')
                        || !(type(self.rollingUpdate.maxUnavailable) == int ? self.rollingUpdate.maxUnavailable == 0 : self.rollingUpdate.maxUnavailable == '0%')
                      fieldPath: .rollingUpdate
                      message: maxSurge and maxUnavailable must not both be 0
                  properties:
                    type:
                      description: RollingUpdate replaces them within the budgets. Recreate replaces them all at once.
                      type: string
                      enum: [RollingUpdate, Recreate]
                      default: RollingUpdate
                    rollingUpdate:
                      description: The budgets of a RollingUpdate. Percentages are of the spare servers, not of the Allocated ones.
                      type: object
                      default: {}
                      properties:
                        maxSurge:
                          description: How many servers a rollout may add, as a count or a percentage (rounded up).
                          x-kubernetes-int-or-string: true
                          default: 25%
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 && self <= 1000000 : self.matches('^(100|[1-9]?[0-9])%$')"
                              message: must be a count from 0 to 1000000, or a percentage from 0% to 100%
                        maxUnavailable:
                          description: How many Ready servers a rollout may spend, as a count or a percentage (rounded down, to at least 1 unless it is 0%).
                          x-kubernetes-int-or-string: true
                          default: 25%
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 && self <= 1000000 : self.matches('^(100|[1-9]?[0-9])%$')"
                              message: must be a count from 0 to 1000000, or a percentage from 0% to 100%
                priorities:
                  description: The Counters and Lists by which Agones picks servers when a set shrinks, most important first.
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        description: Whether the key names a Counter or a List.
                        type: string
                        enum: [Counter, List]
                      key:
                        description: Its name.
                        type: string
                      order:
                        description: Ascending removes the servers with the least available capacity first.
                        type: string
                        enum: [Ascending, Descending]
                        default: Ascending
                allocationOverflow:
                  description: Marks for Allocated servers that are no longer wanted, after an update or a scale-down.
                  type: object
                  properties:
                    labels:
                      description: The labels that they get.
                      type: object
                      additionalProperties: {type: string}
                    annotations:
                      description: The annotations that they get.
                      type: object
                      additionalProperties: {type: string}
                autoscaler:
                  description: Decides the fleet's size in place of replicas, which it never writes to.
                  type: object
                  required: [policy]
                  properties:
                    policy:
                      description: The policy of an Agones FleetAutoscaler.
                      type: object
                      required: [type, buffer]
                      properties:
                        type:
                          description: The kind of policy.
                          type: string
                          enum: [Buffer]
                        buffer:
                          description: Keeps a number of servers beside the Allocated ones.
                          type: object
                          required: [bufferSize, maxReplicas]
                          x-kubernetes-validations:
                            - rule: self.minReplicas <= self.maxReplicas
                              fieldPath: .minReplicas
                              message: must not be above maxReplicas
                            - rule: type(self.bufferSize) != int || self.maxReplicas >= self.bufferSize
                              fieldPath: .maxReplicas
                              message: must be at least bufferSize
                            - rule: type(self.bufferSize) != int || self.minReplicas == 0 || self.minReplicas >= self.bufferSize
                              fieldPath: .minReplicas
                              message: must be 0, or at least bufferSize
                            - rule: type(self.bufferSize) == int || self.minReplicas >= 1
                              fieldPath: .minReplicas
                              message: must be at least 1 when bufferSize is a percentage
                          properties:
                            bufferSize:
                              description: The servers to keep beside the Allocated ones, or their share of the whole fleet.
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - rule: "type(self) == int ? self >= 1 && self <= 1000000 : self.matches('^[1-9][0-9]?%$')"
                                  message: must be a count from 1 to 1000000, or a percentage from 1% to 99%
                            minReplicas:
                              description: The smallest fleet.
                              type: integer
                              minimum: 0
                              maximum: 1000000
                              default: 0
                            maxReplicas:
                              description: The largest fleet.
                              type: integer
                              minimum: 1
                              maximum: 1000000
                # The template's hash is the revision, so a default in here would roll out every fleet.
                template:
                  description: The GameServer template. Any change to it starts a rollout. Agones validates it when its set is made.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [spec]
                  properties:
                    spec:
                      description: An Agones GameServer's spec.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required: [template]
                      properties:
                        template:
                          description: The pod template.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
            status:
              description: What rollstream last decided and counted. A rollout resumes from it if Kafka's data is lost.
              type: object
              properties:
                phase:
                  description: How far the rollout is.
                  type: string
                  enum: [Progressing, Paused, Draining, Complete, RolledBack, Stalled]
                message: {type: string, description: What it is doing or waiting for.}
                observedGeneration: {type: integer, format: int64, description: The generation of the spec that this status answers.}
                updatedAt: {type: string, format: date-time, description: When this status was decided.}
                labelSelector: {type: string, description: Selects the fleet's servers and pods.}
                conditions:
                  description: Standard Kubernetes conditions.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string, description: The condition's name.}
                      status: {type: string, enum: ["True", "False", "Unknown"], description: Whether it holds.}
                      reason: {type: string, description: "Why, in one word."}
                      message: {type: string, description: "Why, for people."}
                      observedGeneration: {type: integer, format: int64, description: The generation that it answers.}
                      lastTransitionTime: {type: string, format: date-time, description: When its status last changed.}
                targetRevision: {type: string, description: The revision of the spec's template.}
                stableRevision: {type: string, description: The revision to fall back on while the target is unproven.}
                servingSet: {type: string, description: The set that replaces the servers that players take.}
                desired: {type: integer, description: "The servers that are wanted: replicas, or the autoscaler's answer."}
                spare: {type: integer, description: "The idle servers that are wanted: desired, less Allocated and Reserved."}
                surge: {type: integer, description: How many servers a rollout may add to desired.}
                floor: {type: integer, description: The Ready servers that a rollout must leave.}
                replicas: {type: integer, description: "All booting, Ready, Reserved and Allocated servers."}
                readyReplicas: {type: integer, description: Ready servers.}
                reservedReplicas: {type: integer, description: Reserved servers.}
                allocatedReplicas: {type: integer, description: Allocated servers.}
                startedAt: {type: string, format: date-time, description: When the rollout of the target began.}
                readyAtStart: {type: integer, description: Ready servers when it began.}
                roomAtStart: {type: integer, description: Servers that had a place on a node when it began.}
                lowestReady: {type: integer, description: The fewest Ready servers from its beginning until the last old idle server went.}
                revisions:
                  description: The target revision, then every other that has a server or a set.
                  type: array
                  items:
                    type: object
                    properties:
                      revision: {type: string, description: The first 10 hex digits of the SHA-256 of the template.}
                      images: {type: array, items: {type: string}, description: Its images.}
                      booting: {type: integer, description: Servers that are not Ready yet.}
                      ready: {type: integer, description: Ready servers.}
                      reserved: {type: integer, description: Reserved servers.}
                      allocated: {type: integer, description: Allocated servers.}
                      leaving: {type: integer, description: Servers that have failed or are going away.}
                      setReplicas: {type: integer, description: The replicas of its open set.}
