apiVersion: v1
kind: Service
metadata:
  name: status
spec:
  selector: { app: status }
  ports:
    - port: 80
