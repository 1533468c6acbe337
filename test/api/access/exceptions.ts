/** Input that cannot be guessed from the schema, by procedure. Queries need valid input; others only valid types. */
export const INPUT_OVERRIDES: Record<string, Record<string, unknown>> = {
  'chargeWhatIf.compare': { price_feed_id: 1 },
  'chargePlanning.preview': { energy_wh: 11_000, power_w: 11_000, from: '2026-03-01T20:00:00Z' },
};

/** Column values that a check constraint demands, by table. */
export const ROW_OVERRIDES: Record<string, Record<string, string | number | boolean | null>> = {
  export_jobs: { type: 'drives', format: 'csv', status: 'failed' },
  scheduled_exports: { type: 'drives', format: 'csv' },
  chat_messages: { role: 'user' },
  service_records: { done_on: '2026-03-02' },
  channels: { type: 'webhook' },
  charge_plans: { ready_by: '07:00', target_level: 80, enabled: false },
  price_feeds: { source: 'push', currency: 'EUR' },
  // Not expired, so that they are not pruned.
  sessions: { expires_at: '2100-01-01' },
  sign_in_links: { expires_at: '2100-01-01' },
  command_jobs: { created_at: '2100-01-01' },
  // Settled before any signal, so that no pass of the worker removes them.
  drives: { settled_at: -1 },
  charges: { settled_at: -1 },
  gaps: { settled_at: -1 },
  timeline_edits: { kind: 'drive', action: 'hide' },
};

/** Ids and path parameters that no resource covers, as `field` or `procedure field`, each with the reason. */
export const UNCHECKED_FIELDS: Record<string, string> = {
  'chatbot.stream request_id': "The client's own mark for a question, so that a reconnect does not ask again",
  'teslamateIds.set id':
    "TeslaMate's number for the car; the handler checks the caller against a car that has it",
  'shares.withdrawVehicle share_id': 'Looked up within the vehicle',
  'shares.withdrawGroup share_id': 'Looked up within the group',
  'webhooks.delivery delivery_id': 'Looked up within the endpoint',
  'webhooks.resend delivery_id': 'Looked up within the endpoint',
  'driveLinks.revokeById share_id': 'Looked up within the drive',
  'driveLinks.revoke token': "A secret; the handler checks the caller against the link's vehicle",
  'driveLinks.open token': 'A secret that grants the read',
  'audit.list vehicle_id': 'Narrows the entries that the caller may see, which outlive their vehicles',
  'vehicles.list ids': 'Narrows the vehicles that the caller sees',
  'vehicles.summary ids': 'Narrows the vehicles that the caller sees',
  'vehicles.attention ids': 'Narrows the vehicles that the caller sees',
  'vehicles.clusters ids': 'Narrows the vehicles that the caller sees',
  'vehicles.summary with_ids': 'A switch, not an id',
  'users.assignRoles users.id': 'An admin may name any user',
  'automations.webhook token': 'A secret that starts the run',
  'automations.create conditions.geofence_id': "Looked up among the caller's geofences",
  'automations.update conditions.geofence_id': "Looked up among the caller's geofences",
  config_id: 'A backup schedule belongs to the install, and only admins name one',
  'backups.get run_id': 'A backup belongs to the install, and only admins name one',
  'backups.preview run_id': 'A backup belongs to the install, and only admins name one',
  'backups.download run_id': 'A backup belongs to the install, and only admins name one',
  'backups.verify run_id': 'A backup belongs to the install, and only admins name one',
  'backups.delete run_id': 'A backup belongs to the install, and only admins name one',
  'backups.restore run_id': 'A backup belongs to the install, and only admins name one',
  'exports.download type': 'A kind of export, not a row',
  'repair.replayDeadLetters ids': 'Dead letters, which only admins reach',
  'repair.discardDeadLetters ids': 'Dead letters, which only admins reach',
  'setup.saveApplication client_id': "Tesla's name for the application, not a row",
  'oidc.setProvider client_id': "Voltrail's name at the provider, not a row",
  'alerts.list rule_id': "Narrows the caller's own alerts",
  'deliveries.logs alert_id': "Narrows the caller's own deliveries",
  'vehicles.byVin vin': "Looked up among the caller's vehicles",
  'signals.history field': 'The name of a signal, not a row',
  'signalSeries.get field': 'The name of a signal, not a row',
};

/** The routes that may be called without an identity. Each brings its own protection. */
export const PUBLIC_ROUTES = [
  /^GET \/auth\/(callback|options|link)$/,
  /^POST \/auth\/(sign-in|sign-out|first-admin|accept)$/,
  /^POST \/auth\/(passkeys\/sign-in(\/options)?|oidc\/sign-in)$/,
  /^GET \/auth\/oidc\/callback$/,
  /^GET \/share\/\{token\}$/,
  /^POST \/automations\/webhook\/\{token\}$/,
];

/** The features that make no sense without users. */
export const IDENTITY_ROUTES =
  / \/(settings\/export|settings\/import|system\/audit|admin\/(rbac|users|impersonate)|api-keys|auth\/totp|scheduled-exports)(\/|$)/;

/** Mutations that a reader may call: they keep only the caller's own chat, or pass the gate again to act. */
export const MUTATIONS_FOR_READERS =
  /^POST \/(chatbot|chatbot\/proposals\/\{id\}\/(confirm|reject)|ai\/summaries\/.+)$/;
