# From the project's root: docker build -f deploy/Dockerfile -t REGISTRY/whyz:0.1.0 .

# The bundle runs on every platform, so it is built without emulation.
FROM --platform=$BUILDPLATFORM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm run build

# The packages that are not bundled, for the image's platform.
FROM node:24-bookworm-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --ignore-scripts

# Node and its libraries, with no shell or package manager.
FROM gcr.io/distroless/nodejs24-debian13:nonroot
WORKDIR /app
COPY package.json LICENSE ./
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
USER 65532:65532
EXPOSE 7333
ENTRYPOINT ["/nodejs/bin/node", "/app/dist/whyz.js"]
CMD ["serve", "--host=0.0.0.0", "--auth=kubernetes"]
