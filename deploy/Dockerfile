# From the repository's root: docker build -f deploy/Dockerfile -t voltrail .

FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY clients clients
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
# The code stays root's, so the server can write only to /data.
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/dist-web dist-web
COPY package.json LICENSE ./
COPY bin bin
COPY migrations migrations
COPY third-party third-party
RUN ln -s /app/bin/voltrail.js /usr/local/bin/voltrail && install -d -o 1000 -g 1000 -m 700 /data

ARG BUILD_COMMIT=""
ARG BUILD_DATE=""
ENV NODE_ENV=production APP_ENV=production HOST=0.0.0.0 PORT=8080 DATA_DIR=/data
ENV BUILD_COMMIT=$BUILD_COMMIT BUILD_DATE=$BUILD_DATE

# The base image's user "node", by number so that an orchestrator can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["voltrail"]
CMD ["serve"]
