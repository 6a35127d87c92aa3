# Agones' names and subresources, with no schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gameservers.agones.dev
spec:
  group: agones.dev
  scope: Namespaced
  names: {kind: GameServer, plural: gameservers, singular: gameserver, shortNames: [gs]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
