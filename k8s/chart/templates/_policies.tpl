{{/* The specs of the admission policies. */}}

{{- define "rollstream.policy.orderKeys" -}}
- name: orderKeys
  expression: "['pause', 'resume', 'promote', 'abort', 'undo', 'close'].map(verb, 'rollstream.dev/' + verb)"
- name: annotations
  expression: "has(object.metadata.annotations) ? object.metadata.annotations : {}"
- name: oldAnnotations
  expression: "oldObject != null && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}"
- name: labels
  expression: "has(object.metadata.labels) ? object.metadata.labels : {}"
- name: oldLabels
  expression: "oldObject != null && has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}"
- name: orderLabel
  expression: "'^(pause|resume|promote|abort|undo|close)[.]rollstream[.]dev/'"
{{- end }}

{{- define "rollstream.policy.changedSpec" -}}
- name: changedSpec
  expression: >-
    dyn(object.spec).filter(key, !(key in dyn(oldObject.spec)) || dyn(object.spec)[key] != dyn(oldObject.spec)[key])
    + dyn(oldObject.spec).filter(key, !(key in dyn(object.spec)))
{{- end }}

{{/*
The grant is the namespace's and not the user's, since Argo CD and Flux apply every team's manifests as one user. It is
asked for across the cluster, so that the owner of a namespace cannot make it with a RoleBinding.
*/}}
{{- define "rollstream.policy.node-groups" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [noderollouts], operations: [CREATE, UPDATE]}
variables:
  {{- include "rollstream.policy.changedSpec" . | nindent 2 }}
  - name: onlyPauses
    expression: oldObject != null && variables.changedSpec.all(key, key == 'paused' && object.spec.paused)
  {{- /* An expression has the budget for two questions to the authorizer, so each label has a variable of its own. */}}
  - name: labels
    expression: >-
      [dyn(object.spec).?nodeSelector.?matchLabels.orValue({})].map(labels, labels.map(key, key + '=' + labels[key]))[0]
  {{- range until 8 }}
  - name: granted{{ . }}
    expression: >-
      size(variables.labels) > {{ . }} && authorizer.serviceAccount(request.namespace, 'default')
      .group('rollstream.dev').resource('nodeselectors').name(variables.labels[{{ . }}]).check('roll').allowed()
  {{- end }}
validations:
  - expression: >-
      variables.onlyPauses || !has(object.spec.asgName)
      || authorizer.serviceAccount(request.namespace, 'default')
      .group('rollstream.dev').resource('autoscalinggroups').name(object.spec.asgName).check('roll').allowed()
    reason: Forbidden
    messageExpression: >-
      'the namespace ' + request.namespace + ' may not roll the group ' + object.spec.asgName
      + ': an administrator grants that with the value nodeGroups of rollstream\'s chart (see docs/reference/access.md)'
  {{- /* Every term narrows a selector, so one granted label is enough. */}}
  - expression: >-
      variables.onlyPauses || !has(object.spec.nodeSelector)
      || authorizer.serviceAccount(request.namespace, 'default').group('rollstream.dev').resource('nodeselectors').check('roll').allowed()
      {{- range until 8 }} || variables.granted{{ . }}{{ end }}
    reason: Forbidden
    messageExpression: >-
      'the namespace ' + request.namespace + ' may not drain these nodes: nodeSelector.matchLabels must have a label'
      + ' that an administrator has granted with the value nodeSelectors of rollstream\'s chart (see docs/reference/access.md)'
{{- end }}

{{/*
An order is a patch, and so is an edit. Whoever may also create or update a rollout could put any spec in its place, and
may edit it. Whoever writes its status is its controller, and keeps a finalizer on it.
*/}}
{{- define "rollstream.policy.edits" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [UPDATE]}
variables:
  {{- include "rollstream.policy.orderKeys" . | nindent 2 }}
  {{- include "rollstream.policy.changedSpec" . | nindent 2 }}
  - name: keepsSpec
    expression: variables.changedSpec.all(key, key == 'paused' && request.resource.resource == 'noderollouts')
  - name: keepsMetadata
    expression: >-
      ['finalizers', 'ownerReferences'].all(key, dyn(object.metadata)[?key] == dyn(oldObject.metadata)[?key])
      && [variables.labels, variables.oldLabels].all(some, some.all(key,
      key.matches(variables.orderLabel) || variables.labels[?key] == variables.oldLabels[?key]))
      && [variables.annotations, variables.oldAnnotations].all(some, some.all(key,
      key in variables.orderKeys || variables.annotations[?key] == variables.oldAnnotations[?key]))
  - name: isController
    expression: authorizer.requestResource.subresource('status').check('patch').allowed()
  - name: isEditor
    expression: authorizer.requestResource.check('update').allowed() || authorizer.requestResource.check('create').allowed()
validations:
  - expression: (variables.keepsSpec && (variables.keepsMetadata || variables.isController)) || variables.isEditor
    reason: Forbidden
    messageExpression: >-
      request.userInfo.username + ' may only give orders, and pause or resume a NodeRollout: any other change needs the verb update or create on '
      + request.resource.resource
{{- end }}

{{/*
CEL parses no JSON. So an order must be a flat object with plain keys, which a pattern divides into the same members as
a parser does. A restore creates a rollout with others' orders on it, and whoever may impersonate has their names anyway.
*/}}
{{- define "rollstream.policy.orders" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts], operations: [CREATE, UPDATE]}
variables:
  {{- include "rollstream.policy.orderKeys" . | nindent 2 }}
  - name: given
    expression: >-
      variables.orderKeys.filter(key, key in variables.annotations && variables.annotations[?key] != variables.oldAnnotations[?key])
      .map(key, variables.annotations[key])
  - name: member
    expression: >-
      r'"\w+"\s*:\s*("([^"\\]|\\.)*"|[-+.\w]+)'
  - name: user
    expression: >-
      '"' + request.userInfo.username.replace('\\', '\\\\').replace('"', '\\"') + '"'
validations:
  - expression: >-
      variables.given.all(order, order.matches(r'^\s*\{(\s*' + variables.member + r'\s*,?)*\}\s*$')
      && order.findAll(variables.member).filter(member, member.startsWith('"by"'))
      .map(member, member.substring(member.indexOf(':') + 1).trim()) == [variables.user])
      || (oldObject == null && authorizer.group('').resource('users').check('impersonate').allowed())
    reason: Forbidden
    messageExpression: >-
      'an order must have your own name, as "by":' + variables.user + ', in a flat JSON object: give it with the rollstream command'
  {{- /* A label cannot hold a name. An order's annotation takes less than the last of the 256 KiB. */}}
  - expression: >-
      variables.labels.all(key, !key.matches(variables.orderLabel) || variables.labels[?key] == variables.oldLabels[?key])
      || variables.annotations.map(key, size(key) + size(bytes(variables.annotations[key]))).sum() > 255 * 1024
      || (oldObject == null && authorizer.group('').resource('users').check('impersonate').allowed())
    reason: Forbidden
    message: >-
      an order may be given as labels only while the annotations are full: give it with the rollstream command
{{- end }}

{{/*
The API server stores an object that is nested just under Go's 10,000 levels, and then cannot list its kind, for any client.
CEL has no recursion, so this counts brackets. What an update leaves as it was is not counted.
*/}}
{{- define "rollstream.policy.depth" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [CREATE, UPDATE]}
variables:
  - name: parts
    expression: >-
      [object, oldObject].map(it, it == null ? []
      : [dyn(it).?spec.orValue({})] + dyn(it.metadata).?managedFields.orValue([]).map(entry, entry.?fieldsV1.orValue({})))
validations:
  - expression: >-
      variables.parts[0].all(part, part in variables.parts[1] || '%s'.format([part]).findAll(r'[{\[]', 9001).size() <= 9000)
    message: a rollout's spec, and each of its managed fields, may have at most 9000 opening brackets as JSON
{{- end }}

{{/*
A set's status lags behind its allocations, so it cannot say that a cascade would end no match. A set that is being
closed is guarded too, since a second DELETE replaces the first one's propagationPolicy. A set with an owner is a Fleet's,
whose template has our labels. Deleting a CRD removes its objects without admission.
*/}}
{{- define "rollstream.policy.sets" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [agones.dev], apiVersions: ["*"], resources: [gameserversets], operations: [DELETE]}
  objectSelector:
    matchExpressions:
      - {key: rollstream.dev/rollout, operator: Exists}
variables:
  - name: keepsServers
    expression: dyn(request).?options.?propagationPolicy.orValue('') == 'Orphan'
  - name: isOwned
    expression: size(dyn(oldObject.metadata).?ownerReferences.orValue([])) > 0
  - name: isWoundDownByHand
    expression: size(dyn(oldObject.metadata).?finalizers.orValue([])) == 0 && dyn(oldObject).?spec.?replicas.orValue(0) == 0
validations:
  - expression: >-
      variables.keepsServers || variables.isOwned || variables.isWoundDownByHand || has(namespaceObject.metadata.deletionTimestamp)
    reason: Forbidden
    messageExpression: >-
      'deleting this set would delete its servers and end their matches. To keep them, run: kubectl delete gameserverset '
      + oldObject.metadata.name + ' --namespace=' + request.namespace + ' --cascade=orphan'
{{- end }}

{{/*
`kubectl replace` drops every annotation that its manifest lacks. An order that the status has answered lives on there,
and any other would be lost. An annotation with no serial or no revision is no order, and is never answered.
*/}}
{{- define "rollstream.policy.keep-orders" -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [UPDATE]}
variables:
  {{- include "rollstream.policy.orderKeys" . | nindent 2 }}
  - name: lost
    expression: >-
      variables.orderKeys.filter(key, [[variables.oldAnnotations, variables.annotations].map(some, some[?key].orValue(''))
      .map(order, order.matches(r'"revision"\s*:\s*"[^"]') ? order.find(r'"serial"\s*:\s*\d{1,18}').find(r'\d+') : '')
      .map(serial, int('0' + serial))]
      .map(annotated, [0, 1].map(age, [annotated[age], int('0' + [variables.oldLabels, variables.labels][age]
      [?key.replace('rollstream.dev/', '') + '.rollstream.dev/serial'].orValue('').find(r'^\d{1,18}$'))].max()))
      .exists(serials, serials[0] > serials[1] && serials[0] > dyn(oldObject).?status.?release.?lastOrder.orValue(0)))
validations:
  - expression: request.resource.resource != 'fleetrollouts' || size(variables.lost) == 0
    reason: Forbidden
    messageExpression: >-
      'this would drop the order ' + variables.lost[0]
      + ', which rollstream has not obeyed yet: try again when the status shows it, or use kubectl apply, which keeps orders'
  {{- /* A NodeRollout's pause is in its spec, where a replace sets the default. Only a replace drops the checkpoint too. */}}
  - expression: >-
      request.resource.resource != 'noderollouts' || !oldObject.spec.paused || object.spec.paused
      || !('rollstream.dev/checkpoint' in variables.oldAnnotations) || 'rollstream.dev/checkpoint' in variables.annotations
    reason: Forbidden
    message: >-
      replacing this NodeRollout would resume it: put `paused: true` in the manifest, or first resume it with a patch of spec.paused
{{- end }}
{{/*
RBAC cannot keep the right to create and delete pods to one kind of pod. No container of a fetch pod can start, so what a
webhook adds for the game's ServiceAccount, such as a token and its variables, does no harm. A critical pod could make a
kubelet evict a match.
*/}}
{{- define "rollstream.policy.fetch-pods" -}}
{{- $account := include "rollstream.account" (dict "root" . "component" (.Values.standalone.enabled | ternary "standalone" "actuator")) -}}
matchConstraints:
  resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, DELETE]}
matchConditions:
  - name: byTheActuator
    expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $account }}'
variables:
  - name: pod
    expression: "object == null ? oldObject : object"
  - name: spec
    expression: dyn(variables.pod).spec
  - name: labels
    expression: dyn(variables.pod).metadata.?labels.orValue({})
  - name: containers
    expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
  - name: isFetchPod
    expression: >-
      'rollstream.dev/fetch-for' in variables.labels && !('agones.dev/role' in variables.labels)
      && variables.containers.all(it, it.?command.orValue([]) == ['/dev/null'])
  - name: isConfined
    expression: >-
      variables.spec.restartPolicy == 'Never' && has(variables.spec.nodeName) && has(variables.spec.activeDeadlineSeconds)
      && variables.spec.?priority.orValue(0) <= 1000000000 && variables.spec.?automountServiceAccountToken.orValue(true) == false
      && !variables.spec.?hostNetwork.orValue(false) && !variables.spec.?hostPID.orValue(false) && !variables.spec.?hostIPC.orValue(false)
      && variables.spec.?securityContext.?runAsNonRoot.orValue(false) && !has(variables.spec.resources) && !has(variables.spec.resourceClaims)
      && variables.spec.?volumes.orValue([]).all(it, has(it.projected) || has(it.emptyDir))
      && variables.containers.all(it, !has(it.ports) && !has(it.lifecycle) && !has(it.restartPolicy)
      && !has(it.livenessProbe) && !has(it.readinessProbe) && !has(it.startupProbe)
      && it.?volumeMounts.orValue([]).all(mount, mount.mountPath.matches(r'^/var/run/secrets(/\w[-.\w]*)+/?$'))
      && !it.?securityContext.?allowPrivilegeEscalation.orValue(true) && it.?securityContext.?runAsNonRoot.orValue(true)
      && it.?securityContext.?capabilities.?drop.orValue([]) == ['ALL'] && !has(it.securityContext.capabilities.add))
validations:
  - expression: variables.isFetchPod && (request.operation == 'DELETE' || variables.isConfined)
    reason: Forbidden
    message: rollstream may create and delete only fetch pods, which run nothing (see docs/reference/pre-pull.md)
{{- end }}
