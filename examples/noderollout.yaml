# Replaces the instances of game-nodes that were launched from anything but its present template, one at a time.
apiVersion: rollstream.dev/v1
kind: NodeRollout
metadata:
  name: game-nodes
spec:
  asgName: game-nodes
  strategy:
    type: uniformAcrossAzUpdate
    mode: eager
    maxUnavailable: 1
