apiVersion: v1
kind: Service
metadata:
  name: majordomus-api
spec:
  ports: [{ name: http, port: 8741, targetPort: http }]
