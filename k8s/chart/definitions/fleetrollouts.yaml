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
              description: An Agones Fleet's spec, with an autoscaler and the rules of a release.
              type: object
              required: [template]
              x-kubernetes-validations:
                - rule: "!has(self.steps) || size(self.steps) == 0 || self.strategy.type != 'Recreate'"
                  fieldPath: .steps
                  message: cannot be used with the Recreate strategy
              properties:
                replicas:
                  description: The servers that are wanted, Allocated and Reserved ones included. With an autoscaler, only the size of a new fleet until that has an answer. With neither, a fleet keeps the size that it last had, and a new one has no servers. A 0 that was already there under an autoscaler counts as not set, so set another number before you scale such a fleet to 0. Kubernetes refuses to read /scale until it is set, so give it once before an HPA or KEDA takes over.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                minReadySeconds:
                  description: How long a new server must stay up before it counts.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 0
                paused:
                  description: Holds a release where it is. The fleet still autoscales and keeps its floor.
                  type: boolean
                  default: false
                steps:
                  description: Canary steps, taken in turn. One with both pauseSeconds and minMatches waits for both, and one with neither waits for `rollstream promote`.
                  type: array
                  maxItems: 50
                  items: &step
                    type: object
                    required: [percent]
                    properties:
                      percent:
                        description: The new revision's share of the matches, and of the spare servers, rounded up.
                        type: integer
                        minimum: 1
                        maximum: 100
                      pauseSeconds:
                        description: How long the share is held once it is reached.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                      minMatches:
                        description: How many matches must be played to their end on the new revision during the step.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                      maxAllocated:
                        description: The most servers, held and idle together, that the step gives the new revision, and so the most matches that it puts at risk.
                        type: integer
                        minimum: 1
                        maximum: 1000000
                bakeSeconds:
                  description: How long the previous revision stays the stable one, and the analysis runs, after the last step.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 0
                probationSeconds:
                  description: The longest that a revision which has the fleet waits for enough matches to be judged by, before it becomes stable. 0 turns probation off.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 3600
                nodeWaitSeconds:
                  description: How long pods with no node wait for a node autoscaler, before Ready servers are given up to make room. 0 suits a cluster that cannot grow.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 300
                noticeSeconds:
                  description: How long a match has to end once its server is closed by a release or a rollback. The server gets that time as its rollstream.dev/close-by annotation, and is reported as overdue after it, but is never removed. Absent or 0 gives no time.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                after:
                  description: The FleetRollouts that must prove a build first. A template with new images starts no server until each has had a stable revision with the same images for its soakSeconds. A first revision, a rollback and an undo never wait, and promote passes the wait.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    required: [name]
                    properties:
                      cluster:
                        description: The name that its services were given with --cluster. It must share this rollout's topics. By default, this rollout's cluster.
                        type: string
                        maxLength: 253
                        pattern: '^[^/\p{Cc}]+$'
                      namespace:
                        description: By default, this rollout's namespace.
                        type: string
                        pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'
                      name:
                        description: Its name.
                        type: string
                        pattern: '^[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?$'
                      soakSeconds:
                        description: How long ago the images must have become stable there. Time in which its cluster was silent does not count.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                        default: 0
                prePull:
                  description: Fetches a new template's images on the nodes that its pods may use, before its first server starts. An image that cannot be fetched rejects the release. It needs the chart's value prePull. Absent means off, and {} takes the defaults.
                  type: object
                  properties:
                    percent:
                      description: The share of those nodes that must have the images before the trial.
                      type: integer
                      minimum: 1
                      maximum: 100
                      default: 90
                    parallelism:
                      description: How many nodes fetch at a time.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                      default: 10
                    timeoutSeconds:
                      description: The longest that a release waits for the fetch. It then goes on with the nodes that have the images.
                      type: integer
                      minimum: 1
                      default: 900
                oldClients:
                  description: Keeps the last revision of an old protocol open while its clients still play. Absent, a release closes the old revision at once.
                  type: object
                  required: [label]
                  properties:
                    label:
                      description: The label in spec.template.metadata.labels by which the matchmaker picks a client's servers. Its value is the protocol.
                      type: string
                      maxLength: 317
                      pattern: '^([a-z0-9.-]+/)?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$'
                    minReady:
                      description: The smallest buffer of a kept revision. It grows with the revision's own allocations, up to the fleet's spare servers.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                      default: 1
                    idleSeconds:
                      description: A kept revision is closed once it has had no allocation for this long.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                      default: 900
                    maxSeconds:
                      description: A kept revision is closed this long after it was first kept, even if players still come.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                      default: 86400
                progressDeadlineSeconds:
                  description: A release is rolled back when no new server gets Ready and stays up, or a check holds it with no verdict, for this long. Outside a release, a server that hangs in its boot for this long is replaced.
                  type: integer
                  minimum: 1
                  maximum: 1000000
                  default: 600
                maxFailures:
                  description: How many new servers may crash, as a count or a percentage of them. One more rolls the release back.
                  x-kubernetes-int-or-string: true
                  default: 25%
                  x-kubernetes-validations:
                    - rule: "type(self) == int ? self >= 0 && self <= 1000000 : self.matches('^(100|[1-9]?[0-9])%$')"
                      message: must be a count from 0 to 1000000, or a percentage from 0% to 100%
                revisionHistoryLimit:
                  description: How many earlier templates are kept for undo.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                  default: 10
                analysis:
                  description: Prometheus queries that must stay within bounds while a release is unproven. No series, an error, a partial response or no reply is neither a pass nor a failure, and holds the release until its deadline. A response is partial if it has isPartial, or any warning but a PromQL info.
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, query]
                    x-kubernetes-validations:
                      - rule: has(self.address) != has(self.source)
                        fieldPath: .address
                        message: exactly one of address and source is required
                      - rule: has(self.min) || has(self.max)
                        fieldPath: .max
                        message: is required when there is no min
                      - rule: "!has(self.min) || !has(self.max) || self.min <= self.max"
                        fieldPath: .min
                        message: must not be above max
                    properties:
                      name:
                        description: Names the check in the status.
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9_.]*$
                      address:
                        description: The URL of Prometheus, without /api/v1/query. A user and password in it are sent as Basic authentication.
                        type: string
                        maxLength: 2048
                        x-kubernetes-validations: &httpUrl
                          - rule: isURL(self) && self.matches('^https?://[^/?#]')
                            message: must be an http or https URL
                      source:
                        description: In place of address, the name of a Prometheus that ingest is configured with, and has the credentials of.
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9][-a-z0-9]*$
                      query:
                        description: PromQL that gives a scalar or an instant vector. A series whose value is NaN is left out. The variables go in double braces. They are revision and stableRevision, as in the pods' label rollstream.dev/revision, and the FleetRollout's name and namespace.
                        type: string
                        minLength: 1
                        maxLength: 4096
                        x-kubernetes-validations:
                          - rule: size(self.findAll('[{]{2}')) == size(self.findAll('[{]{2} *(revision|stableRevision|name|namespace) *[}]{2}'))
                            message: may use only the variables revision, stableRevision, name and namespace
                      min: {type: number, description: "A measurement fails if any series is below this."}
                      max: {type: number, description: "A measurement fails if any series is above this."}
                      intervalSeconds:
                        description: How often it is measured while status.release.analyzing is true.
                        type: integer
                        minimum: 1
                        maximum: 1000000
                        default: 30
                      failureLimit:
                        description: How many measurements of one release may fail. One more rolls it back.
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
                      description: The budgets of a RollingUpdate. Percentages are of the spare servers, which are those that are wanted less the Allocated and Reserved ones. In a high-density fleet that cannot grow, they are of status.desired.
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
                      maxProperties: 256
                      additionalProperties: {type: string, pattern: "^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$"}
                      x-kubernetes-validations:
                        - rule: >-
                            self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                            && !key.matches('^[^/]{254}'))
                          message: must have keys such as example.com/name
                    annotations:
                      description: The annotations that they get.
                      type: object
                      maxProperties: 256
                      additionalProperties: {type: string}
                      x-kubernetes-validations:
                        - rule: >-
                            self.all(key, key.matches('(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                            && !key.matches('^[^/]{254}'))
                          message: must have keys such as example.com/name
                autoscaler:
                  description: Decides the fleet's size in place of replicas, which it never writes to. `kubectl scale` has no effect while it is there.
                  type: object
                  required: [policy]
                  properties:
                    policy:
                      description: The policy of an Agones FleetAutoscaler.
                      type: object
                      required: [type]
                      x-kubernetes-validations:
                        - &needsBuffer
                          rule: self.type != 'Buffer' || has(self.buffer)
                          fieldPath: .buffer
                          message: is required when type is Buffer
                        - &needsCounter
                          rule: self.type != 'Counter' || has(self.counter)
                          fieldPath: .counter
                          message: is required when type is Counter
                        - &needsList
                          rule: self.type != 'List' || has(self.list)
                          fieldPath: .list
                          message: is required when type is List
                        - &needsWebhook
                          rule: self.type != 'Webhook' || has(self.webhook)
                          fieldPath: .webhook
                          message: is required when type is Webhook
                        - &needsSchedule
                          rule: self.type != 'Schedule' || has(self.schedule)
                          fieldPath: .schedule
                          message: is required when type is Schedule
                        - rule: self.type != 'Chain' || has(self.chain)
                          fieldPath: .chain
                          message: is required when type is Chain
                        - &noWasm
                          rule: self.type != 'Wasm'
                          fieldPath: .type
                          message: Wasm policies are not supported. Serve the same logic from a Webhook
                      properties:
                        type:
                          description: The kind of policy. Wasm is listed only so that it is refused by name.
                          type: string
                          enum: [Buffer, Counter, List, Webhook, Schedule, Chain, Wasm]
                        buffer: &buffer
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
                              description: The servers to keep beside the Allocated ones, or their share of the whole fleet, from 1% to 99%.
                              x-kubernetes-int-or-string: true
                              minimum: 1
                              maximum: 1000000
                              pattern: ^[1-9][0-9]?%$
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
                        counter: &slots
                          description: Keeps free slots of a Counter or a List, summed over the servers that take players.
                          type: object
                          required: [key, bufferSize, maxCapacity]
                          x-kubernetes-validations:
                            - rule: self.minCapacity <= self.maxCapacity
                              fieldPath: .minCapacity
                              message: must not be above maxCapacity
                            - rule: type(self.bufferSize) != int || self.maxCapacity >= self.bufferSize
                              fieldPath: .maxCapacity
                              message: must be at least bufferSize
                            - rule: type(self.bufferSize) != int || self.minCapacity == 0 || self.minCapacity >= self.bufferSize
                              fieldPath: .minCapacity
                              message: must be 0, or at least bufferSize
                            - rule: type(self.bufferSize) == int || self.minCapacity >= 1
                              fieldPath: .minCapacity
                              message: must be at least 1 when bufferSize is a percentage
                          properties:
                            key:
                              description: The name of the Counter or List in the template.
                              type: string
                              minLength: 1
                              maxLength: 63
                            bufferSize:
                              description: The free slots to keep, or their share of the whole capacity, from 1% to 99%.
                              x-kubernetes-int-or-string: true
                              minimum: 1
                              maximum: 2147483647
                              pattern: ^[1-9][0-9]?%$
                            minCapacity: {type: integer, format: int64, minimum: 0, default: 0, description: The smallest total capacity.}
                            maxCapacity: {type: integer, format: int64, minimum: 1, description: The largest total capacity.}
                        list: *slots
                        webhook: &webhook
                          description: Asks a service for the fleet's size, with Agones' FleetAutoscaleReview.
                          type: object
                          x-kubernetes-validations:
                            - rule: has(self.url) != has(self.service)
                              fieldPath: .url
                              message: exactly one of url and service is required
                          properties:
                            url:
                              description: Where to ask.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations: *httpUrl
                            service:
                              description: A Service to ask, by https if there is a caBundle.
                              type: object
                              required: [namespace, name]
                              properties:
                                namespace: {type: string, maxLength: 63, pattern: "^[-a-z0-9]*$", description: Its namespace. Empty is default.}
                                name: {type: string, maxLength: 63, pattern: "^[-a-z0-9]+$", description: Its name.}
                                path: {type: string, maxLength: 2048, description: The path to post to.}
                                port: {type: integer, minimum: 1, maximum: 65535, description: Its port. 8000 if left out.}
                            caBundle:
                              description: The certificates to trust, as PEM in base64.
                              type: string
                              format: byte
                        wasm: &wasm
                          description: Not supported.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        schedule: &schedule
                          description: Applies a policy at certain times. At others the fleet keeps its size, or a Chain goes on to its next entry.
                          type: object
                          required: [policy]
                          properties:
                            between:
                              description: The dates between which it may apply.
                              type: object
                              x-kubernetes-validations:
                                - rule: "!has(self.start) || !has(self.end) || self.start <= self.end"
                                  fieldPath: .end
                                  message: must not be before start
                              properties:
                                start: {type: string, format: date-time, description: Not before this.}
                                end: {type: string, format: date-time, description: Not after this.}
                            activePeriod:
                              description: When it applies between those dates. Always, if there is no startCron.
                              type: object
                              properties:
                                timezone:
                                  description: The IANA time zone of startCron. UTC if left out.
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: self == '' || timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                      message: must be an IANA time zone, such as Europe/Paris
                                startCron:
                                  description: When each period begins, in UNIX cron syntax.
                                  type: string
                                  maxLength: 255
                                  x-kubernetes-validations:
                                    - rule: >-
                                        self.matches('^(|@(yearly|annually|monthly|weekly|daily|midnight|hourly))$')
                                        || self.matches('^@every [-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$')
                                        || self.lowerAscii().matches('^ *(([-*?,/0-9]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)+( +|$)){5}$')
                                      message: must be a cron expression of five fields without TZ or CRON_TZ, or one such as @daily or @every 24h
                                    # Each looks for a number out of range in one field.
                                    - rule: "!self.matches('^ *([^ ]+ +){0}([^ ]*[-,])?0*([6-9][0-9]|[1-9][0-9]{2,})([-,/ ]|$)')"
                                      message: must have minutes from 0 to 59
                                    - rule: "!self.matches('^ *([^ ]+ +){1}([^ ]*[-,])?0*(2[4-9]|[3-9][0-9]|[1-9][0-9]{2,})([-,/ ]|$)')"
                                      message: must have hours from 0 to 23
                                    - rule: "!self.matches('^ *([^ ]+ +){2}([^ ]*[-,])?0*(0|3[2-9]|[4-9][0-9]|[1-9][0-9]{2,})([-,/ ]|$)')"
                                      message: must have days of the month from 1 to 31
                                    - rule: "!self.matches('^ *([^ ]+ +){3}([^ ]*[-,])?0*(0|1[3-9]|[2-9][0-9]|[1-9][0-9]{2,})([-,/ ]|$)')"
                                      message: must have months from 1 to 12
                                    - rule: "!self.matches('^ *([^ ]+ +){4}([^ ]*[-,])?0*([7-9]|[1-9][0-9]+)([-,/ ]|$)')"
                                      message: must have days of the week from 0 (Sunday) to 6
                                    - rule: "!self.matches('(?i)(mon|tue|wed|thu|fri|sat)-sun|/0+([, ]|$)')"
                                      message: must have no step of 0, and no range that ends on Sunday, which is day 0
                                    # Ranges that run backwards: by their tens, by their units within each ten, and by name. Patterns have a
                                    # cost that the API server can bound, whatever the text.
                                    - rule: >-
                                        !self.matches('(^|[ ,])0*([1-5][0-9]-0*[0-9]|[2-5][0-9]-0*1[0-9]|[3-5][0-9]-0*2[0-9]|[45][0-9]-0*3[0-9]|5[0-9]-0*4[0-9])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*(1-0*0|2-0*[0-1]|3-0*[0-2]|4-0*[0-3]|5-0*[0-4]|6-0*[0-5]|7-0*[0-6]|8-0*[0-7]|9-0*[0-8])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*1(1-0*10|2-0*1[0-1]|3-0*1[0-2]|4-0*1[0-3]|5-0*1[0-4]|6-0*1[0-5]|7-0*1[0-6]|8-0*1[0-7]|9-0*1[0-8])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*2(1-0*20|2-0*2[0-1]|3-0*2[0-2]|4-0*2[0-3]|5-0*2[0-4]|6-0*2[0-5]|7-0*2[0-6]|8-0*2[0-7]|9-0*2[0-8])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*3(1-0*30|2-0*3[0-1]|3-0*3[0-2]|4-0*3[0-3]|5-0*3[0-4]|6-0*3[0-5]|7-0*3[0-6]|8-0*3[0-7]|9-0*3[0-8])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*4(1-0*40|2-0*4[0-1]|3-0*4[0-2]|4-0*4[0-3]|5-0*4[0-4]|6-0*4[0-5]|7-0*4[0-6]|8-0*4[0-7]|9-0*4[0-8])([ ,/]|$)')
                                        && !self.matches('(^|[ ,])0*5(1-0*50|2-0*5[0-1]|3-0*5[0-2]|4-0*5[0-3]|5-0*5[0-4]|6-0*5[0-5]|7-0*5[0-6]|8-0*5[0-7]|9-0*5[0-8])([ ,/]|$)')
                                        && !self.matches('(?i)(feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-jan|(mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-feb')
                                        && !self.matches('(?i)(apr|may|jun|jul|aug|sep|oct|nov|dec)-mar|(may|jun|jul|aug|sep|oct|nov|dec)-apr|(jun|jul|aug|sep|oct|nov|dec)-may')
                                        && !self.matches('(?i)(jul|aug|sep|oct|nov|dec)-jun|(aug|sep|oct|nov|dec)-jul|(sep|oct|nov|dec)-aug|(oct|nov|dec)-sep|(nov|dec)-oct|(dec)-nov')
                                        && !self.matches('(?i)(tue|wed|thu|fri|sat)-mon|(wed|thu|fri|sat)-tue|(thu|fri|sat)-wed|(fri|sat)-thu|(sat)-fri')
                                      message: must have no range that runs backwards, so write 22-2 as 22-23,0-2
                                duration:
                                  description: How long each period lasts, such as 2h45m. For ever if left out.
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: self.matches('^(|[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+))$')
                                      message: must be a duration, such as 2h45m
                            policy:
                              description: The policy that applies then.
                              type: object
                              required: [type]
                              x-kubernetes-validations: [*needsBuffer, *needsCounter, *needsList, *needsWebhook, *noWasm]
                              properties:
                                type: {type: string, enum: [Buffer, Counter, List, Webhook, Wasm], description: The kind of policy.}
                                buffer: *buffer
                                counter: *slots
                                list: *slots
                                webhook: *webhook
                                wasm: *wasm
                        chain:
                          description: Policies in order. The first that applies and has an answer decides.
                          type: array
                          minItems: 1
                          maxItems: 50
                          x-kubernetes-validations:
                            - rule: self.all(one, !has(one.id) || one.id == '' || self.exists_one(other, has(other.id) && other.id == one.id))
                              message: each id must be unique
                          items:
                            type: object
                            required: [type]
                            x-kubernetes-validations: [*needsBuffer, *needsCounter, *needsList, *needsWebhook, *needsSchedule, *noWasm]
                            properties:
                              id: {type: string, maxLength: 63, description: Names the entry. Its index if left out.}
                              type: {type: string, enum: [Buffer, Counter, List, Webhook, Schedule, Wasm], description: The kind of policy.}
                              buffer: *buffer
                              counter: *slots
                              list: *slots
                              webhook: *webhook
                              schedule: *schedule
                              wasm: *wasm
                    sync:
                      description: How often webhooks are asked. Other policies are applied at every change.
                      type: object
                      properties:
                        type: {type: string, enum: [FixedInterval], default: FixedInterval, description: The kind of pacing.}
                        fixedInterval:
                          description: A fixed pace.
                          type: object
                          properties:
                            seconds: {type: integer, minimum: 1, maximum: 1000000, default: 30, description: The time between two questions.}
                # The template's hash is the revision, so a default in here would roll out every fleet.
                template:
                  description: The GameServer template, of at most 256 KiB as JSON. Its hash is the revision, so any change to it starts a rollout, even one that spells out a default of Agones. Agones validates it when its set is made. A quantity may be a number, such as 0.5 for cpu.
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
              # Tools such as Flux take a resource with no observedGeneration for ready.
              default: {observedGeneration: -1}
              properties:
                phase:
                  description: How far the rollout is. It is Paused by the spec, an order, a step or a check. It is Draining when all idle servers are new, and old matches are still being played. When it is Stalled, the message says why.
                  type: string
                  enum: [Progressing, Paused, Draining, Complete, RolledBack, Stalled]
                message: {type: string, description: What it is doing or waiting for.}
                observedGeneration: {type: integer, format: int64, description: The generation of the spec that this status answers.}
                cluster: {type: string, description: "The name that rollstream's services have for this cluster, by which the commands find it."}
                updatedAt: {type: string, format: date-time, description: When this status was decided.}
                labelSelector: {type: string, description: "Selects the fleet's servers and pods. /scale reports it."}
                conditions:
                  description: Ready, Reconciling and Stalled, of which exactly one is true, and Complete, Paused, RolledBack and Stable. Ready holds in the phases Draining and Complete, Reconciling in Progressing and Paused, and Stalled in Stalled and RolledBack. Stable holds once the target has become the stable revision. A deleted rollout is never Ready.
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
                targetRevision: {type: string, description: "The revision that the fleet is moving to: that of the spec's template, unless it has been rolled back."}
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
                lowestReady: {type: integer, description: The fewest Ready servers from its beginning until the last old idle server went. A rollback counts from the beginning of the release that it ended.}
                revisions:
                  description: The target revision, then every other that has a server or a set.
                  type: array
                  items:
                    type: object
                    properties:
                      revision: {type: string, description: "The first 10 hex digits of the SHA-256 of the template as sorted, compact JSON."}
                      images: {type: array, items: {type: string}, description: "Its first 8 images, each cut to 255 characters."}
                      booting: {type: integer, description: Servers that are not Ready yet.}
                      ready: {type: integer, description: Ready servers.}
                      reserved: {type: integer, description: Reserved servers.}
                      allocated: {type: integer, description: Allocated servers.}
                      leaving: {type: integer, description: Servers that have failed or are going away.}
                      setReplicas: {type: integer, description: The replicas of its open set.}
                      changeCause: {type: string, description: The annotation kubernetes.io/change-cause that it was released with.}
                      lacksRoom: {type: boolean, description: "Whether its pods find no node, or are refused, as under a full quota."}
                      waitingReason: {type: string, description: "What keeps most of its waiting containers from running, such as ImagePullBackOff."}
                usableSpec:
                  description: The last usable spec, which stays in force while the spec cannot be used. Its template, addresses and queries are given by their hashes.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                autoscalerProblem: {type: string, description: "Why the autoscaler has no answer, so that desired is its last."}
                specProblem: {type: string, description: Why the spec as it is written cannot be used.}
                templateRefusal: {type: string, description: What Agones or Kubernetes says against a set of the target's template.}
                hasFreeSlots: {type: boolean, description: Whether an Allocated or Reserved server that takes players has room in a Counter or List.}
                change:
                  description: How the spec's template differs from that of the revision that it replaces, or was rolled back to.
                  type: object
                  properties:
                    fromRevision: {type: string, description: The other revision.}
                    toRevision: {type: string, description: The revision of the spec's template.}
                    fromImages: {type: array, items: {type: string}, description: The images of the other revision.}
                    toImages: {type: array, items: {type: string}, description: The images of the spec's template.}
                    parts: {type: array, items: {type: string}, description: "The other fields that are known to differ, such as container.env or health."}
                    changeCause: {type: string, description: The annotation kubernetes.io/change-cause of the spec's template.}
                deaths:
                  description: The servers of all revisions that were seen to crash or be lost. The totals begin again if Kafka's data is lost.
                  type: object
                  properties:
                    since: {type: string, format: date-time, description: When the first of them died.}
                    crashed: {type: integer, format: int64, description: "Servers that crashed, in a match or outside of one."}
                    crashedMatches: {type: integer, format: int64, description: Those of them that crashed in a match.}
                    lost: {type: integer, format: int64, description: Servers whose cause is LostNode or Removed.}
                    causes:
                      description: The 8 groups of one revision and one cause that have had a death most lately, the latest first.
                      type: array
                      items:
                        type: object
                        properties:
                          revision: {type: string, description: Their revision.}
                          cause: {type: string, description: "ExitCode, OutOfMemory, FailedHealthCheck, Evicted, Quit, LostNode or Removed."}
                          exitCode: {type: integer, description: What their game exited with.}
                          servers: {type: integer, format: int64, description: How many they are.}
                          matches: {type: integer, format: int64, description: Those of them that were in a match.}
                          lastServer: {type: string, description: The name of the latest.}
                          lastAt: {type: string, format: date-time, description: When it died.}
                crashing:
                  description: Set while the revision that serves players crashes many of its matches.
                  type: object
                  properties:
                    revision: {type: string, description: The revision.}
                    crashedMatches: {type: integer, format: int64, description: How many of its latest matches crashed.}
                    matches: {type: integer, format: int64, description: "Its latest matches, whether they were played or crashed."}
                    since: {type: string, format: date-time, description: When that was first found.}
                closedJoins:
                  description: Set while allocations go to servers that are labelled rollstream.dev/accepting=false.
                  type: object
                  properties:
                    count: {type: integer, format: int64, description: "How many have been seen, with no gap of 5 minutes."}
                    lastServer: {type: string, description: The server of the latest.}
                    lastAt: {type: string, format: date-time, description: When that was.}
                overdue: {type: integer, description: The servers that are still held after their close-by.}
                overdueMatches:
                  description: Up to 10 of them, the longest overdue first.
                  type: array
                  items:
                    type: object
                    properties:
                      server: {type: string, description: The GameServer's name.}
                      reason: {type: string, description: "Its closing reason: NodeDrain, Release or Rollback."}
                      closeBy: {type: string, format: date-time, description: When it should have been over.}
                release:
                  description: How far the release is through its steps and checks, and what operators have ordered.
                  type: object
                  properties:
                    lastOrder: {type: integer, format: int64, description: The serial of the last order that has been dealt with.}
                    pausedBy: {type: string, description: "Who has paused it by an order, and why."}
                    pausedBySpec: {type: boolean, description: Whether spec.paused is true.}
                    evidence: &evidence
                      description: How servers have ended on the target and on the stable revision.
                      type: object
                      properties:
                        target:
                          description: The target's ends since its release began. Absent when it is the stable revision.
                          type: object
                          properties: &ends
                            played: {type: integer, format: int64, description: Matches that were played to their end.}
                            crashed: {type: integer, format: int64, description: "Servers that crashed, in a match or outside of one."}
                            crashedMatches: {type: integer, format: int64, description: Those of them that crashed in a match.}
                            lost: {type: integer, format: int64, description: "Servers that went with their node, or that someone else evicted or deleted."}
                        stable: {type: object, properties: *ends, description: "The ends of the stable revision's latest 1,000 to 2,000 matches."}
                        comparison: {type: string, description: "Undecided, Suspect, Accepted or Worse."}
                    rollback:
                      description: Set while the phase is RolledBack.
                      type: object
                      properties:
                        rejectedRevision: {type: string, description: The revision that is not tried again until resume or a change of template.}
                        toRevision: {type: string, description: The revision that serves in its place.}
                        cause: {type: string, description: "ProgressDeadlineExceeded, TooManyFailures, AnalysisFailed, ImagePullFailed, Aborted or Undone."}
                        message: {type: string, description: "Why, for people."}
                        at: {type: string, format: date-time, description: When.}
                        evidence: *evidence
                    steps: {type: array, items: *step, description: The steps of the spec.}
                    step: {type: integer, description: "The present step, counted from 0. The number of steps once all are passed or skipped."}
                    skippedSteps: {type: array, items: {type: integer}, description: "The steps before that which never had their share, counted from 0."}
                    stepReachedAt: {type: string, format: date-time, description: When the present step's share was reached.}
                    stepMatches: {type: integer, description: The matches played to their end on the target during the present step.}
                    stepAllocations: {type: integer, description: The servers that players have taken during the present step.}
                    stepTargetAllocations: {type: integer, description: Those of them that were the target's.}
                    awaitingChecks: {type: boolean, description: Whether a release with no steps is held at its trial until every check has passed once.}
                    unseenMillis: {type: integer, format: int64, description: "How long the clock of the present step, or of the bake and probation, has stood still for want of a fresh view."}
                    probationEndsAt: {type: string, format: date-time, description: When probation ends if no verdict comes first.}
                    protocolsDiffer: {type: boolean, description: "Whether the target and the stable revision have different protocols, so that no match could have gone to either, and none is shared or compared."}
                    kept:
                      description: The revisions that are kept for old clients, the oldest first. Once closed, one is listed until nothing could reopen it.
                      type: array
                      items:
                        type: object
                        properties:
                          protocol: {type: string, description: Its value of the label that spec.oldClients names.}
                          revision: {type: string, description: The revision.}
                          keptAt: {type: string, format: date-time, description: When it was first kept.}
                          buffer: {type: integer, description: The idle servers that it should have.}
                          ready: {type: integer, description: Its Ready servers.}
                          inPlay: {type: integer, description: Its Allocated and Reserved servers.}
                          lastAllocationAt: {type: string, format: date-time, description: When a player was last seen to take or join one of its servers.}
                          unseenAt: {type: string, format: date-time, description: When allocations may last have gone unseen. Its idle time counts from no earlier.}
                          closesAt: {type: string, format: date-time, description: "When it closes if no player comes, or else when it was closed."}
                          closedBecause: {type: string, description: Why it was closed. Absent while it is open.}
                    wave:
                      description: The wait for the rollouts in spec.after, if there are any.
                      type: object
                      properties:
                        waiting: {type: boolean, description: "Whether the target waits for them, and so has no set and no server."}
                        leaders:
                          description: Each entry of spec.after.
                          type: array
                          items:
                            type: object
                            properties:
                              leader:
                                description: Which one.
                                type: object
                                properties:
                                  cluster: {type: string, description: Empty for this rollout's own.}
                                  namespace: {type: string, description: Its namespace.}
                                  name: {type: string, description: Its name.}
                                  soakSeconds: {type: integer, description: As in the spec.}
                              state: {type: string, description: "Unknown unless the target waits. Then Unanswered, Silent, Missing, OtherBuild, Waiting, Releasing, Rejected, Soaking or Proved."}
                              soakEndsAt: {type: string, format: date-time, description: "When the soak ends, if the leader's view stays fresh."}
                              detail: {type: string, description: "The state in words, for people."}
                        cycle: {type: array, items: {type: string}, description: "The rollouts through which it waits for itself, ending with its own."}
                    stableHistory:
                      description: What it has proved to any rollout that follows it.
                      type: object
                      properties:
                        builds:
                          description: Its last 5 stable revisions, the oldest first.
                          type: array
                          items:
                            type: object
                            properties:
                              revision: {type: string, description: The revision.}
                              images: {type: array, items: {type: string}, description: The last path segment of each of its images.}
                              stableAt: {type: string, format: date-time, description: "When it became stable, or was first seen to be."}
                              unseenMillis: {type: integer, format: int64, description: How long the view has been stale since. That time is no part of a soak.}
                              undone: {type: boolean, description: "Whether the rollout has gone back from its images, so that they prove nothing."}
                        staleSince: {type: string, format: date-time, description: Since when the view has been stale.}
                    prePull:
                      description: The fetch of the target's images, if its release began with spec.prePull. The counts stay as they were when the wait ended.
                      type: object
                      properties:
                        phase: {type: string, description: "Fetching while the release waits, and then Fetched, TimedOut, Skipped or Refused."}
                        nodes: {type: integer, description: "The nodes that count: those that the template may use, and that were there when the fetch began."}
                        fetched: {type: integer, description: Those that have the images.}
                        fetching: {type: integer, description: The nodes that are fetching them.}
                        failing: {type: integer, description: The nodes whose last try failed.}
                        endsAt: {type: string, format: date-time, description: When the time is up.}
                        unseenMillis: {type: integer, format: int64, description: How long its clock has stood still for want of a fresh view. endsAt includes that.}
                        detail: {type: string, description: "Why it was skipped or refused, or else what a failing node's kubelet says."}
                    bakingSince: {type: string, format: date-time, description: "Since when the target has had the fleet to itself, until it is stable."}
                    analyzing: {type: boolean, description: "Whether the checks are being measured, which is from when the target has served until it is stable."}
                    analysis:
                      description: Each check, while analyzing.
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string, description: The check's name.}
                          failures: {type: integer, description: How many of its measurements have failed.}
                          passing: {type: boolean, description: Whether the latest passed.}
                          detail: {type: string, description: What the latest found.}
