apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: majordomus-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: majordomus-api }
