// Written by `npm run codegen` from the router. Do not edit.
import type { TrpcErrorData } from '../error.js';
import type { Input, Output, Path } from '../types.js';
/** @ts-ignore An optional peer, which only users of AppRouter need. */
import type * as trpc from '@trpc/server';

type Root = { ctx: object; meta: object; errorShape: trpc.TRPCErrorShape<TrpcErrorData>; transformer: false };
type Definition<Given, Result> = {
  meta: object;
  input: Record<never, never> extends Given ? Given | void : Given;
  output: Result;
};
type Stream<Given, Event> = trpc.TRPCSubscriptionProcedure<Definition<Given, AsyncIterable<Event, void, unknown>>>;

type Query<P extends Path> = trpc.TRPCQueryProcedure<Definition<Input<P>, Output<P>>>;
type Mutation<P extends Path> = trpc.TRPCMutationProcedure<Definition<Input<P>, Output<P>>>;
type Subscription<P extends Path> = Stream<Input<P>, Output<P>>;
type Tracked<P extends Path, Start = { lastEventId?: string | null }> = Stream<
  Input<P> & Start,
  { id: string; data: Output<P> | { event: 'position' } }
>;
// tRPC's types cannot make the form of the events depend on the input.
type TrackedWithAfter<P extends Path, WithAfter> = WithAfter extends true
  ? Tracked<P, { after: string } | { lastEventId: string }>
  : Stream<Input<P> & { after?: never }, Output<P>>;

type Routes<WithAfter> = {
  ai: {
    /** Ask the model provider whether it is up and has the model. GET /ai/provider/health */
    health: Query<'ai.health'>,
  },
  aiRules: {
    /** Turn a sentence into a draft alert rule or automation. POST /ai/rules/draft */
    draft: Mutation<'aiRules.draft'>,
  },
  alertRules: {
    /** Create an alert rule for a vehicle or a group. POST /alerts/rules */
    create: Mutation<'alertRules.create'>,
    /** Delete an alert rule. DELETE /alerts/rules/{rule_id} */
    delete: Mutation<'alertRules.delete'>,
    /** Get an alert rule. GET /alerts/rules/{rule_id} */
    get: Query<'alertRules.get'>,
    /** List your alert rules. GET /alerts/rules */
    list: Query<'alertRules.list'>,
    /** Show when a rule would have fired. POST /alerts/rules/preview */
    preview: Query<'alertRules.preview'>,
    /** Change an alert rule. PUT /alerts/rules/{rule_id} */
    update: Mutation<'alertRules.update'>,
  },
  alerts: {
    /** Get an alert. GET /alerts/{alert_id} */
    get: Query<'alerts.get'>,
    /** List your alerts, newest first. GET /alerts */
    list: Query<'alerts.list'>,
    /** Mark all your alerts as read. POST /alerts/read-all */
    markAllRead: Mutation<'alerts.markAllRead'>,
    /** Mark an alert as read. POST /alerts/{alert_id}/read */
    markRead: Mutation<'alerts.markRead'>,
  },
  analytics: {
    /** Total the driving and charging of the fleet, and of each vehicle. GET /analytics/fleet */
    fleet: Query<'analytics.fleet'>,
  },
  apiKeys: {
    /** Create an API key. POST /api-keys */
    create: Mutation<'apiKeys.create'>,
    /** Delete an API key. DELETE /api-keys/{api_key_id} */
    delete: Mutation<'apiKeys.delete'>,
    /** List your API keys, newest first. GET /api-keys */
    list: Query<'apiKeys.list'>,
    /** Revoke an API key. POST /api-keys/{api_key_id}/revoke */
    revoke: Mutation<'apiKeys.revoke'>,
  },
  apiLogs: {
    /** List calls to the vendor, newest first. GET /api-logs */
    list: Query<'apiLogs.list'>,
    /** Sum up the calls to the vendor. GET /api-logs/stats */
    stats: Query<'apiLogs.stats'>,
  },
  apiUsage: {
    /** Get this month's use of the vendor's API, with its cost and a forecast. GET /system/api-usage */
    get: Query<'apiUsage.get'>,
    /** List use and cost over time, oldest first. GET /system/api-usage/history */
    history: Query<'apiUsage.history'>,
  },
  audit: {
    /** List changes and refusals, newest first. GET /system/audit */
    list: Query<'audit.list'>,
  },
  auth: {
    /** Finish linking an account. GET /auth/callback */
    callback: Query<'auth.callback'>,
    /** Delete your tokens. POST /auth/disconnect */
    disconnect: Mutation<'auth.disconnect'>,
    /** Go to Tesla's login page to link an account. GET /auth/login */
    login: Query<'auth.login'>,
    /** Renew your tokens now. POST /auth/refresh */
    refresh: Mutation<'auth.refresh'>,
    /** Get the state of your link. GET /auth/status */
    status: Query<'auth.status'>,
  },
  automations: {
    /** Create an automation. POST /automations */
    create: Mutation<'automations.create'>,
    /** Delete an automation and its history. DELETE /automations/{automation_id} */
    delete: Mutation<'automations.delete'>,
    /** Get an automation. GET /automations/{automation_id} */
    get: Query<'automations.get'>,
    /** List the runs of your automations, newest first. GET /automations/history */
    history: Query<'automations.history'>,
    /** List your automations. GET /automations */
    list: Query<'automations.list'>,
    /** List ready-made automations. GET /automations/presets */
    presets: Query<'automations.presets'>,
    /** Replace an automation's webhook token. POST /automations/{automation_id}/rotate-token */
    rotateToken: Mutation<'automations.rotateToken'>,
    /** Run an automation now. POST /automations/{automation_id}/run */
    run: Mutation<'automations.run'>,
    /** Show what an automation would do now. POST /automations/{automation_id}/test-run */
    testRun: Mutation<'automations.testRun'>,
    /** Turn an automation on or off. PATCH /automations/{automation_id}/toggle */
    toggle: Mutation<'automations.toggle'>,
    /** Change an automation. PUT /automations/{automation_id} */
    update: Mutation<'automations.update'>,
    /** Start an automation by its webhook token. POST /automations/webhook/{token} */
    webhook: Mutation<'automations.webhook'>,
  },
  backupConfigs: {
    /** Create a backup schedule. POST /backup/configs */
    create: Mutation<'backupConfigs.create'>,
    /** Delete a backup schedule. DELETE /backup/configs/{config_id} */
    delete: Mutation<'backupConfigs.delete'>,
    /** Get a backup schedule. GET /backup/configs/{config_id} */
    get: Query<'backupConfigs.get'>,
    /** List backup schedules. GET /backup/configs */
    list: Query<'backupConfigs.list'>,
    /** Run a backup schedule now. POST /backup/configs/{config_id}/trigger */
    trigger: Mutation<'backupConfigs.trigger'>,
    /** Change a backup schedule. PUT /backup/configs/{config_id} */
    update: Mutation<'backupConfigs.update'>,
  },
  backups: {
    /** Delete a run and its backup. DELETE /backup/runs/{run_id} */
    delete: Mutation<'backups.delete'>,
    /** Download a backup. GET /backup/runs/{run_id}/download */
    download: Query<'backups.download'>,
    /** Get a backup run. GET /backup/runs/{run_id} */
    get: Query<'backups.get'>,
    /** List backup runs, newest first. GET /backup/runs */
    list: Query<'backups.list'>,
    /** List a backup's tables and versions. GET /backup/runs/{run_id}/preview */
    preview: Query<'backups.preview'>,
    /** Back up now. POST /backup/quick */
    quick: Mutation<'backups.quick'>,
    /** Replace all data with a backup. POST /backup/runs/{run_id}/restore */
    restore: Mutation<'backups.restore'>,
    /** Upload a backup. POST /backup/upload */
    upload: Mutation<'backups.upload'>,
    /** Read all of a backup and check it. POST /backup/runs/{run_id}/verify */
    verify: Mutation<'backups.verify'>,
  },
  battery: {
    /** Get power by battery level over the latest charges. GET /vehicles/{vehicle_id}/charging-curve */
    curve: Query<'battery.curve'>,
    /** Break consumption down by temperature and speed. GET /vehicles/{vehicle_id}/efficiency */
    efficiency: Query<'battery.efficiency'>,
    /** Total a vehicle's driving energy. GET /vehicles/{vehicle_id}/energy */
    energy: Query<'battery.energy'>,
    /** List a battery's capacity by month, newest first. GET /vehicles/{vehicle_id}/battery/history */
    history: Query<'battery.history'>,
    /** Total the energy lost between the grid and the battery. GET /vehicles/{vehicle_id}/charging-losses */
    losses: Query<'battery.losses'>,
    /** Estimate a battery's capacity, health and range. GET /vehicles/{vehicle_id}/battery */
    report: Query<'battery.report'>,
    /** Get one charge's power by battery level. GET /charging/{session_id}/curve */
    sessionCurve: Query<'battery.sessionCurve'>,
    /** Set a battery's capacity when new. PUT /vehicles/{vehicle_id}/battery */
    setOriginal: Mutation<'battery.setOriginal'>,
    /** Look for a slow leak in each tyre. GET /vehicles/{vehicle_id}/tire-leaks */
    tireLeaks: Query<'battery.tireLeaks'>,
  },
  buyerReport: {
    /** Get a battery report for a buyer. GET /vehicles/{vehicle_id}/battery/report */
    get: Query<'buyerReport.get'>,
  },
  changes: {
    /** List what has changed, oldest first. GET /changes */
    list: Query<'changes.list'>,
    /** Follow what changes, as it happens. GET /changes/stream */
    stream: Tracked<'changes.stream'>,
  },
  channels: {
    /** Create a channel. POST /notifications */
    create: Mutation<'channels.create'>,
    /** Delete a channel. DELETE /notifications/{channel_id} */
    delete: Mutation<'channels.delete'>,
    /** Get a channel. GET /notifications/{channel_id} */
    get: Query<'channels.get'>,
    /** List your channels. GET /notifications */
    list: Query<'channels.list'>,
    /** Get what a channel receives. GET /notifications/{channel_id}/preferences */
    preferences: Query<'channels.preferences'>,
    /** Get your quiet hours. GET /notifications/quiet-hours */
    quietHours: Query<'channels.quietHours'>,
    /** Choose what a channel receives. PUT /notifications/{channel_id}/preferences */
    setPreferences: Mutation<'channels.setPreferences'>,
    /** Set your quiet hours. PUT /notifications/quiet-hours */
    setQuietHours: Mutation<'channels.setQuietHours'>,
    /** Send a test message. POST /notifications/{channel_id}/test */
    test: Mutation<'channels.test'>,
    /** Turn a channel on or off. POST /notifications/{channel_id}/toggle */
    toggle: Mutation<'channels.toggle'>,
    /** Change a channel. PUT /notifications/{channel_id} */
    update: Mutation<'channels.update'>,
  },
  chargePlanning: {
    /** Find the cheapest hours for a charge. POST /charge-plans/preview */
    preview: Query<'chargePlanning.preview'>,
    /** Get what planned charging saved, by currency. GET /charge-plans/savings */
    savings: Query<'chargePlanning.savings'>,
  },
  chargePlans: {
    /** Plan the charging of a car at a place. POST /charge-plans */
    create: Mutation<'chargePlans.create'>,
    /** Delete a charge plan. DELETE /charge-plans/{charge_plan_id} */
    delete: Mutation<'chargePlans.delete'>,
    /** Get a charge plan. GET /charge-plans/{charge_plan_id} */
    get: Query<'chargePlans.get'>,
    /** List your charge plans. GET /charge-plans */
    list: Query<'chargePlans.list'>,
    /** Charge now, or go back to the plan. POST /charge-plans/{charge_plan_id}/override */
    override: Mutation<'chargePlans.override'>,
    /** List the stays on the cable under your charge plans, newest first. GET /charge-plans/runs */
    runs: Query<'chargePlans.runs'>,
    /** Show what a charge plan is doing, and will do next. GET /charge-plans/{charge_plan_id}/status */
    status: Query<'chargePlans.status'>,
    /** Change a charge plan, or turn it on or off. PATCH /charge-plans/{charge_plan_id} */
    update: Mutation<'chargePlans.update'>,
  },
  chargeWhatIf: {
    /** Price past charges under another tariff or feed. POST /charge-plans/what-if */
    compare: Query<'chargeWhatIf.compare'>,
  },
  charging: {
    /** Get a charging session. GET /charging/{session_id} */
    get: Query<'charging.get'>,
    /** List charging sessions, by default newest first. GET /charging */
    list: Query<'charging.list'>,
    /** Get a charging session's curve, from start to end. GET /charging/{session_id}/telemetry */
    telemetry: Query<'charging.telemetry'>,
  },
  chargingTelemetry: {
    /** Get the latest charging telemetry reading. GET /charging-telemetry/latest */
    latest: Query<'chargingTelemetry.latest'>,
    /** List charging telemetry readings, newest first. GET /charging-telemetry */
    list: Query<'chargingTelemetry.list'>,
  },
  chatbot: {
    /** Carry out a proposal. POST /chatbot/proposals/{id}/confirm */
    confirm: Mutation<'chatbot.confirm'>,
    /** Delete a chat session with its messages and proposals. DELETE /chatbot/sessions/{session_id} */
    deleteSession: Mutation<'chatbot.deleteSession'>,
    /** List your latest chat messages, oldest first. GET /chatbot/history */
    history: Query<'chatbot.history'>,
    /** Reject a proposal. POST /chatbot/proposals/{id}/reject */
    reject: Mutation<'chatbot.reject'>,
    /** Ask Helix a question. POST /chatbot */
    send: Mutation<'chatbot.send'>,
    /** List your chat sessions, latest first. GET /chatbot/sessions */
    sessions: Query<'chatbot.sessions'>,
    /** Ask Helix a question, and follow the answer as it is written. GET /chatbot/stream */
    stream: Subscription<'chatbot.stream'>,
  },
  climate: {
    /** Get the latest climate reading. GET /climate/latest */
    latest: Query<'climate.latest'>,
    /** List climate readings, newest first. GET /climate */
    list: Query<'climate.list'>,
  },
  commandJobs: {
    /** Cancel what a command job has not yet sent. POST /command-jobs/{job_id}/cancel */
    cancel: Mutation<'commandJobs.cancel'>,
    /** Send a command to a group or a list of vehicles. POST /command-jobs */
    create: Mutation<'commandJobs.create'>,
    /** Get a command job. GET /command-jobs/{job_id} */
    get: Query<'commandJobs.get'>,
    /** List your command jobs, newest first. GET /command-jobs */
    list: Query<'commandJobs.list'>,
    /** List a command job's result for each vehicle. GET /command-jobs/{job_id}/results */
    results: Query<'commandJobs.results'>,
  },
  commands: {
    /** List the commands that were sent, newest first. GET /commands/history */
    history: Query<'commands.history'>,
    /** List the commands and their parameters. GET /commands */
    list: Query<'commands.list'>,
    /** List a vehicle's commands, newest first. GET /vehicles/{vehicle_id}/commands */
    ofVehicle: Query<'commands.ofVehicle'>,
    /** List a vehicle's charge and precondition schedules. GET /vehicles/{vehicle_id}/schedules */
    schedules: Query<'commands.schedules'>,
    /** Send a command to a vehicle. POST /vehicles/{vehicle_id}/command */
    send: Mutation<'commands.send'>,
  },
  costs: {
    /** Fetch what Tesla billed for a vehicle's charges. POST /vehicles/{vehicle_id}/charging-history/sync */
    fetchBills: Mutation<'costs.fetchBills'>,
    /** Change the cost of a charging session. PATCH /charging/{session_id} */
    patch: Mutation<'costs.patch'>,
    /** Set or clear the cost of a charging session. PUT /charging/{session_id} */
    set: Mutation<'costs.set'>,
  },
  deliveries: {
    /** Count notifications by channel, event and day. GET /notifications/analytics */
    analytics: Query<'deliveries.analytics'>,
    /** List your notifications, newest first. GET /notifications/logs */
    logs: Query<'deliveries.logs'>,
    /** Count one channel's notifications. GET /notifications/{channel_id}/metrics */
    metrics: Query<'deliveries.metrics'>,
    /** Count sent and failed notifications. GET /notifications/stats */
    stats: Query<'deliveries.stats'>,
  },
  dependants: {
    /** List what of yours depends on a geofence, channel, rule, group or vehicle. GET /dependants */
    list: Query<'dependants.list'>,
  },
  devTools: {
    /** Get the size of each table. GET /dev-tools/db-stats */
    dbStats: Query<'devTools.dbStats'>,
    /** See which settings have a value, without the values. GET /dev-tools/env-check */
    envCheck: Query<'devTools.envCheck'>,
    /** List the migrations. GET /dev-tools/migration-status */
    migrationStatus: Query<'devTools.migrationStatus'>,
    /** Publish a test message, and wait for the broker to take it. POST /dev-tools/mqtt-test */
    mqttTest: Mutation<'devTools.mqttTest'>,
  },
  devices: {
    /** Sign a device out. DELETE /auth/devices/{device_id} */
    end: Mutation<'devices.end'>,
    /** List your signed-in devices. GET /auth/devices */
    list: Query<'devices.list'>,
  },
  diary: {
    /** List a vehicle's drives, charges, stays, updates and gaps, newest first. GET /vehicles/{vehicle_id}/diary */
    list: Query<'diary.list'>,
  },
  doctor: {
    /** Check the chain from the settings to a streaming car, and name the next step. GET /devtools/doctor */
    run: Query<'doctor.run'>,
  },
  driveLinks: {
    /** Make a link to a drive that needs no login. POST /drives/{drive_id}/share */
    create: Mutation<'driveLinks.create'>,
    /** List a drive's links, newest first. GET /drives/{drive_id}/shares */
    list: Query<'driveLinks.list'>,
    /** Read a shared drive. GET /share/{token} */
    open: Query<'driveLinks.open'>,
    /** Revoke a link by its token. DELETE /shares/{token} */
    revoke: Mutation<'driveLinks.revoke'>,
    /** Revoke a link by its id. DELETE /drives/{drive_id}/shares/{share_id} */
    revokeById: Mutation<'driveLinks.revokeById'>,
  },
  driveRules: {
    /** Apply the rules to past drives. POST /vehicles/{vehicle_id}/drive-rules/apply */
    apply: Mutation<'driveRules.apply'>,
    /** Add a rule that fills in purpose and driver. POST /vehicles/{vehicle_id}/drive-rules */
    create: Mutation<'driveRules.create'>,
    /** Delete a rule for drives, keeping what it filled in. DELETE /drive-rules/{drive_rule_id} */
    delete: Mutation<'driveRules.delete'>,
    /** List the rules that mark a vehicle's drives, in their order. GET /vehicles/{vehicle_id}/drive-rules */
    list: Query<'driveRules.list'>,
    /** Show what the rules would fill in on past drives. GET /vehicles/{vehicle_id}/drive-rules/preview */
    preview: Query<'driveRules.preview'>,
    /** Change or move a rule for drives. PATCH /drive-rules/{drive_rule_id} */
    update: Mutation<'driveRules.update'>,
  },
  drives: {
    /** Get a drive's route with the state of cabin and battery, from start to end. GET /drives/{drive_id}/details */
    details: Query<'drives.details'>,
    /** List the distance that any vehicle covered unseen, newest first. GET /gaps */
    fleetGaps: Query<'drives.fleetGaps'>,
    /** List the distance that a vehicle covered unseen. GET /vehicles/{vehicle_id}/gaps */
    gaps: Query<'drives.gaps'>,
    /** Get a drive. GET /drives/{drive_id} */
    get: Query<'drives.get'>,
    /** List drives, by default newest first. GET /drives */
    list: Query<'drives.list'>,
    /** Page through a vehicle's drives by time. GET /vehicles/{vehicle_id}/drives */
    page: Query<'drives.page'>,
    /** Get a drive's route, from start to end. GET /drives/{drive_id}/positions */
    positions: Query<'drives.positions'>,
    /** List the roads driven, newest drive first. GET /roads */
    roads: Query<'drives.roads'>,
    /** Get a drive's readings, from start to end. GET /drives/{drive_id}/telemetry */
    telemetry: Query<'drives.telemetry'>,
  },
  energyLedger: {
    /** Account for the energy of a group's vehicles. GET /groups/{group_id}/energy-ledger */
    group: Query<'energyLedger.group'>,
    /** Account for a vehicle's energy. GET /vehicles/{vehicle_id}/energy-ledger */
    vehicle: Query<'energyLedger.vehicle'>,
  },
  events: {
    /** Follow signals as they arrive. GET /events/signals */
    signals: TrackedWithAfter<'events.signals', WithAfter>,
    /** Follow signals, drives, charges, states and your alerts as they happen. GET /events */
    stream: TrackedWithAfter<'events.stream', WithAfter>,
  },
  exportJobs: {
    /** Start an export in the background. POST /export/jobs */
    create: Mutation<'exportJobs.create'>,
    /** Delete an export job and its file, stopping it if it runs. DELETE /export/jobs/{job_id} */
    delete: Mutation<'exportJobs.delete'>,
    /** Download a completed job's file. GET /export/jobs/{job_id}/download */
    download: Query<'exportJobs.download'>,
    /** Get an export job's status and progress. GET /export/jobs/{job_id} */
    get: Query<'exportJobs.get'>,
    /** List your export jobs, newest first. GET /export/jobs */
    list: Query<'exportJobs.list'>,
  },
  exports: {
    /** Download records, signals, a logbook or the account. GET /export/{type} */
    download: Query<'exports.download'>,
    /** Download a drive's route as GPX or GeoJSON. GET /drives/{drive_id}/route */
    driveRoute: Query<'exports.driveRoute'>,
    /** Download a saved trip's route as GPX or GeoJSON. GET /trips/{trip_id}/route */
    tripRoute: Query<'exports.tripRoute'>,
    /** Download the routes of the drives in a period as GPX or GeoJSON. GET /vehicles/{vehicle_id}/route */
    vehicleRoute: Query<'exports.vehicleRoute'>,
  },
  gasPrice: {
    /** Choose the source, or type a price. PUT /gas-price/config */
    configure: Mutation<'gasPrice.configure'>,
    /** List gas prices, newest first. GET /gas-price/history */
    history: Query<'gasPrice.history'>,
    /** Fetch the gas price now. POST /gas-price/poll */
    poll: Mutation<'gasPrice.poll'>,
    /** Get the savings against a petrol car. GET /gas-price/savings */
    savings: Query<'gasPrice.savings'>,
    /** Get the gas price and its source. GET /gas-price/status */
    status: Query<'gasPrice.status'>,
    /** Turn scheduled polling on or off. POST /gas-price/toggle */
    toggle: Mutation<'gasPrice.toggle'>,
  },
  geofences: {
    /** Create a geofence. POST /geofences */
    create: Mutation<'geofences.create'>,
    /** Delete a geofence. DELETE /geofences/{geofence_id} */
    delete: Mutation<'geofences.delete'>,
    /** Get a geofence. GET /geofences/{geofence_id} */
    get: Query<'geofences.get'>,
    /** List your geofences. GET /geofences */
    list: Query<'geofences.list'>,
    /** Change a geofence. PUT /geofences/{geofence_id} */
    update: Mutation<'geofences.update'>,
  },
  groups: {
    /** Add vehicles to a group. POST /groups/{group_id}/vehicles */
    addVehicles: Mutation<'groups.addVehicles'>,
    /** Group vehicles that you own. POST /groups */
    create: Mutation<'groups.create'>,
    /** Delete a group, with its shares but not its vehicles. DELETE /groups/{group_id} */
    delete: Mutation<'groups.delete'>,
    /** Get a group. GET /groups/{group_id} */
    get: Query<'groups.get'>,
    /** List your groups and those shared with you. GET /groups */
    list: Query<'groups.list'>,
    /** Take a vehicle out of a group. DELETE /groups/{group_id}/vehicles/{vehicle_id} */
    removeVehicle: Mutation<'groups.removeVehicle'>,
    /** Rename a group or replace its vehicles. PUT /groups/{group_id} */
    update: Mutation<'groups.update'>,
  },
  homeAssistant: {
    /** Get the state of Home Assistant's controls. GET /integrations/home-assistant */
    get: Query<'homeAssistant.get'>,
    /** Turn Home Assistant's controls on or off. PUT /integrations/home-assistant */
    update: Mutation<'homeAssistant.update'>,
  },
  https: {
    /** Set the domain, and who serves its HTTPS. PUT /https */
    configure: Mutation<'https.configure'>,
    /** Try again to open the ports and get the certificate. POST /https/retry */
    retry: Mutation<'https.retry'>,
    /** Show the domain and the state of its HTTPS. GET /https */
    status: Query<'https.status'>,
  },
  impersonation: {
    /** Be yourself again. POST /admin/impersonate/end */
    end: Mutation<'impersonation.end'>,
    /** Act as another user for a while. POST /admin/impersonate */
    start: Mutation<'impersonation.start'>,
    /** Tell whether an admin is acting as another user. GET /admin/impersonate */
    status: Query<'impersonation.status'>,
  },
  imports: {
    /** Get an import, with its progress and reconciliation. GET /imports/{import_id} */
    get: Query<'imports.get'>,
    /** List your imports, newest first. GET /imports */
    list: Query<'imports.list'>,
    /** List the rows that an import refused, with the reasons. GET /imports/{import_id}/refusals */
    refusals: Query<'imports.refusals'>,
    /** Run a dry run for real, or a failed import again. POST /imports/{import_id}/start */
    start: Mutation<'imports.start'>,
    /** Import from TeslaMate's live database. POST /imports/teslamate */
    teslamate: Mutation<'imports.teslamate'>,
    /** Undo an import. POST /imports/{import_id}/undo */
    undo: Mutation<'imports.undo'>,
    /** Import a file from another logger or from Voltrail. POST /export/jobs/import */
    upload: Mutation<'imports.upload'>,
  },
  invitations: {
    /** Invite somebody. POST /admin/invitations */
    create: Mutation<'invitations.create'>,
    /** List the invitations and reset links that are unused. GET /admin/invitations */
    list: Query<'invitations.list'>,
    /** Reset a user's sign-in. POST /admin/users/{user_id}/reset */
    reset: Mutation<'invitations.reset'>,
    /** Withdraw an invitation or a reset link. DELETE /admin/invitations/{invitation_id} */
    revoke: Mutation<'invitations.revoke'>,
  },
  lease: {
    /** Delete a vehicle's lease. DELETE /vehicles/{vehicle_id}/lease */
    delete: Mutation<'lease.delete'>,
    /** Get a vehicle's lease with its forecast, or null. GET /vehicles/{vehicle_id}/lease */
    get: Query<'lease.get'>,
    /** Set a vehicle's lease. PUT /vehicles/{vehicle_id}/lease */
    set: Mutation<'lease.set'>,
    /** Change a vehicle's lease. PATCH /vehicles/{vehicle_id}/lease */
    update: Mutation<'lease.update'>,
  },
  linkedVehicles: {
    /** Ask Tesla for a vehicle's state. GET /vehicles/{vehicle_id}/state */
    state: Query<'linkedVehicles.state'>,
    /** Fetch the vehicles of your Tesla account. POST /vehicles/sync */
    sync: Mutation<'linkedVehicles.sync'>,
    /** Wake a vehicle. POST /vehicles/{vehicle_id}/wake */
    wake: Mutation<'linkedVehicles.wake'>,
  },
  locationSnapshots: {
    /** Get the latest location reading. GET /location-snapshots/latest */
    latest: Query<'locationSnapshots.latest'>,
    /** List location readings, newest first. GET /location-snapshots */
    list: Query<'locationSnapshots.list'>,
  },
  locations: {
    /** Count the charges and arrivals that a geofence would hold. GET /locations/circle */
    circle: Query<'locations.circle'>,
    /** List the spots where vehicles stop, most visited first. GET /locations/clusters */
    clusters: Query<'locations.clusters'>,
    /** List the credits to show beside place names. GET /locations/credits */
    credits: Query<'locations.credits'>,
    /** List the places where drives ended, most visited first. GET /locations */
    list: Query<'locations.list'>,
    /** Name the place where a vehicle is now. GET /vehicles/{vehicle_id}/place */
    ofVehicle: Query<'locations.ofVehicle'>,
    /** List up to 40 towns spread over an area, to label a map. GET /locations/towns */
    towns: Query<'locations.towns'>,
  },
  logbook: {
    /** Replace a drive's notes, tags and purpose. PUT /drives/{drive_id} */
    replace: Mutation<'logbook.replace'>,
    /** Total the drives by period and purpose, newest first. GET /logbook/totals */
    totals: Query<'logbook.totals'>,
    /** Change a drive's notes, tags, purpose or driver. PATCH /drives/{drive_id} */
    update: Mutation<'logbook.update'>,
    /** Change the notes, tags, purpose or driver of many drives. PATCH /drives */
    updateMany: Mutation<'logbook.updateMany'>,
  },
  media: {
    /** Get the latest media reading. GET /media/latest */
    latest: Query<'media.latest'>,
    /** List media readings, newest first. GET /media */
    list: Query<'media.list'>,
  },
  mileage: {
    /** Total distance, energy and charging cost by day. GET /mileage/daily */
    daily: Query<'mileage.daily'>,
    /** Total distance, energy and charging cost by month. GET /mileage/monthly */
    monthly: Query<'mileage.monthly'>,
    /** Get the total and average distance. GET /mileage/stats */
    stats: Query<'mileage.stats'>,
  },
  motor: {
    /** Get the latest motor reading. GET /motor/latest */
    latest: Query<'motor.latest'>,
    /** List motor readings, newest first. GET /motor */
    list: Query<'motor.list'>,
  },
  oidc: {
    /** Begin to link an account at the provider. POST /auth/oidc/link */
    beginLink: Mutation<'oidc.beginLink'>,
    /** Begin to sign in through the provider. POST /auth/oidc/sign-in */
    beginSignIn: Mutation<'oidc.beginSignIn'>,
    /** Sign in, or link an account, through the provider. GET /auth/oidc/callback */
    callback: Mutation<'oidc.callback'>,
    /** List your linked accounts. GET /auth/oidc/identities */
    identities: Query<'oidc.identities'>,
    /** Get the sign-in provider. GET /auth/oidc/provider */
    provider: Query<'oidc.provider'>,
    /** Remove the sign-in provider. DELETE /auth/oidc/provider */
    removeProvider: Mutation<'oidc.removeProvider'>,
    /** Set the sign-in provider. PUT /auth/oidc/provider */
    setProvider: Mutation<'oidc.setProvider'>,
    /** Unlink an account at the provider. DELETE /auth/oidc/identities/{oidc_identity_id} */
    unlink: Mutation<'oidc.unlink'>,
  },
  owners: {
    /** List who owns each vehicle. GET /admin/vehicles */
    list: Query<'owners.list'>,
    /** Give a vehicle, with its history, to a user. PUT /admin/vehicles/{vehicle_id}/owner */
    set: Mutation<'owners.set'>,
  },
  partner: {
    /** Make the application's key pair. POST /devtools/generate-keypair */
    generateKey: Mutation<'partner.generateKey'>,
    /** Show the Fleet API settings. GET /devtools/fleet-api-info */
    info: Query<'partner.info'>,
    /** Show the application's public key. GET /devtools/public-key-status */
    keyStatus: Query<'partner.keyStatus'>,
    /** Get the link that adds the key to a car, and whether the car has it. POST /devtools/pair-vehicle-key */
    pair: Mutation<'partner.pair'>,
    /** Ask Tesla for your account's region. GET /devtools/user/region */
    region: Query<'partner.region'>,
    /** Register the application with Tesla in one region. POST /devtools/register-partner */
    register: Mutation<'partner.register'>,
    /** Compare the key that Tesla holds with the local one. GET /devtools/partner-public-key */
    registeredKey: Query<'partner.registeredKey'>,
    /** Check that the Fleet API answers. GET /devtools/test-connectivity */
    testConnectivity: Query<'partner.testConnectivity'>,
    /** Describe your Tesla token. GET /devtools/token-info */
    tokenInfo: Query<'partner.tokenInfo'>,
  },
  passkeys: {
    /** Add a passkey. POST /auth/passkeys */
    add: Mutation<'passkeys.add'>,
    /** Begin to add a passkey. POST /auth/passkeys/options */
    beginAdding: Mutation<'passkeys.beginAdding'>,
    /** Begin to sign in by passkey. POST /auth/passkeys/sign-in/options */
    beginSignIn: Mutation<'passkeys.beginSignIn'>,
    /** List your passkeys. GET /auth/passkeys */
    list: Query<'passkeys.list'>,
    /** Remove a passkey. DELETE /auth/passkeys/{passkey_id} */
    remove: Mutation<'passkeys.remove'>,
    /** Rename a passkey. PATCH /auth/passkeys/{passkey_id} */
    rename: Mutation<'passkeys.rename'>,
    /** Sign in by passkey. POST /auth/passkeys/sign-in */
    signIn: Mutation<'passkeys.signIn'>,
  },
  polling: {
    /** Show when each linked vehicle is polled next, and why. GET /polling/status */
    status: Query<'polling.status'>,
  },
  portable: {
    /** Export your settings, price feeds, geofences, rules, automations, channels and schedules. GET /settings/export */
    exportSettings: Query<'portable.exportSettings'>,
    /** Import a settings export. POST /settings/import */
    importSettings: Mutation<'portable.importSettings'>,
  },
  priceFeeds: {
    /** Create a price feed. POST /price-feeds */
    create: Mutation<'priceFeeds.create'>,
    /** Delete a price feed, with its prices. DELETE /price-feeds/{price_feed_id} */
    delete: Mutation<'priceFeeds.delete'>,
    /** Get a price feed. GET /price-feeds/{price_feed_id} */
    get: Query<'priceFeeds.get'>,
    /** List your price feeds. GET /price-feeds */
    list: Query<'priceFeeds.list'>,
    /** List a feed's prices, oldest first. GET /price-feeds/{price_feed_id}/prices */
    prices: Query<'priceFeeds.prices'>,
    /** Add prices to a feed. PUT /price-feeds/{price_feed_id}/prices */
    putPrices: Mutation<'priceFeeds.putPrices'>,
    /** Ask a feed's source again. POST /price-feeds/{price_feed_id}/refresh */
    refresh: Mutation<'priceFeeds.refresh'>,
    /** List the sources that a price feed can use. GET /price-sources */
    sources: Query<'priceFeeds.sources'>,
    /** Change a price feed. PATCH /price-feeds/{price_feed_id} */
    update: Mutation<'priceFeeds.update'>,
  },
  relay: {
    /** Link your account through Teslemetry or Tessie. POST /auth/relay */
    link: Mutation<'relay.link'>,
  },
  reminders: {
    /** Add a reminder by date or distance. POST /vehicles/{vehicle_id}/reminders */
    create: Mutation<'reminders.create'>,
    /** Delete a reminder, keeping its services. DELETE /reminders/{reminder_id} */
    delete: Mutation<'reminders.delete'>,
    /** Get a reminder. GET /reminders/{reminder_id} */
    get: Query<'reminders.get'>,
    /** List a vehicle's reminders, the most urgent first. GET /vehicles/{vehicle_id}/reminders */
    list: Query<'reminders.list'>,
    /** Change a reminder. PATCH /reminders/{reminder_id} */
    update: Mutation<'reminders.update'>,
  },
  repair: {
    charging: {
      /** End a charge at a given time. POST /data-repair/charging/{id}/close */
      close: Mutation<'repair.charging.close'>,
      /** Correct a charge's values. PUT /data-repair/charging/{id} */
      correct: Mutation<'repair.charging.correct'>,
      /** Hide a charge from every list and total. DELETE /data-repair/charging/{id} */
      hide: Mutation<'repair.charging.hide'>,
      /** Merge a charge with another, and with those between them. POST /data-repair/charging/{id}/merge */
      merge: Mutation<'repair.charging.merge'>,
      /** Show what closing a charge would do. POST /data-repair/charging/{id}/preview */
      preview: Mutation<'repair.charging.preview'>,
      /** Show what merging a charge would do, and what speaks against it. GET /data-repair/charging/{id}/merge/preview */
      previewMerge: Query<'repair.charging.previewMerge'>,
      /** Split a charge in two. POST /data-repair/charging/{id}/split */
      split: Mutation<'repair.charging.split'>,
    },
    /** Delete dead letters. POST /data-repair/dead-letters/discard */
    discardDeadLetters: Mutation<'repair.discardDeadLetters'>,
    drive: {
      /** End a drive at a given time. POST /data-repair/drive/{id}/close */
      close: Mutation<'repair.drive.close'>,
      /** Correct a drive's values. PUT /data-repair/drive/{id} */
      correct: Mutation<'repair.drive.correct'>,
      /** Hide a drive from every list and total. DELETE /data-repair/drive/{id} */
      hide: Mutation<'repair.drive.hide'>,
      /** Merge a drive with another, and with those between them. POST /data-repair/drive/{id}/merge */
      merge: Mutation<'repair.drive.merge'>,
      /** Show what closing a drive would do. POST /data-repair/drive/{id}/preview */
      preview: Mutation<'repair.drive.preview'>,
      /** Show what merging a drive would do, and what speaks against it. GET /data-repair/drive/{id}/merge/preview */
      previewMerge: Query<'repair.drive.previewMerge'>,
      /** Split a drive in two. POST /data-repair/drive/{id}/split */
      split: Mutation<'repair.drive.split'>,
    },
    /** List edits, newest first. GET /data-repair/edits */
    edits: Query<'repair.edits'>,
    /** Turn a gap into a drive. POST /data-repair/gap/{id}/to-drive */
    gapToDrive: Mutation<'repair.gapToDrive'>,
    /** Compute a range of the history again. POST /data-repair/recompute */
    recompute: Mutation<'repair.recompute'>,
    /** Decode dead letters again. POST /data-repair/dead-letters/replay */
    replayDeadLetters: Mutation<'repair.replayDeadLetters'>,
    /** List what looks wrong in the history. GET /data-repair/report */
    report: Query<'repair.report'>,
    /** List the open drives and charges that have gone quiet. GET /data-repair/stale-sessions */
    staleSessions: Query<'repair.staleSessions'>,
    /** Undo an edit. POST /data-repair/edits/{edit_id}/undo */
    undo: Mutation<'repair.undo'>,
  },
  safety: {
    /** Get the latest safety reading. GET /safety/latest */
    latest: Query<'safety.latest'>,
    /** List safety readings, newest first. GET /safety */
    list: Query<'safety.list'>,
  },
  scheduledExports: {
    /** Schedule an export. POST /scheduled-exports */
    create: Mutation<'scheduledExports.create'>,
    /** Delete a scheduled export. DELETE /scheduled-exports/{schedule_id} */
    delete: Mutation<'scheduledExports.delete'>,
    /** Get a scheduled export. GET /scheduled-exports/{schedule_id} */
    get: Query<'scheduledExports.get'>,
    /** List your scheduled exports. GET /scheduled-exports */
    list: Query<'scheduledExports.list'>,
    /** Run a scheduled export now. POST /scheduled-exports/{schedule_id}/run */
    run: Mutation<'scheduledExports.run'>,
    /** Change a scheduled export. PUT /scheduled-exports/{schedule_id} */
    update: Mutation<'scheduledExports.update'>,
  },
  schedules: {
    /** Schedule a digest of distance, energy and cost. POST /notifications/schedules */
    create: Mutation<'schedules.create'>,
    /** Delete a digest schedule. DELETE /notifications/schedules/{schedule_id} */
    delete: Mutation<'schedules.delete'>,
    /** Get a digest schedule. GET /notifications/schedules/{schedule_id} */
    get: Query<'schedules.get'>,
    /** List your digest schedules. GET /notifications/schedules */
    list: Query<'schedules.list'>,
    /** Change a digest schedule. PUT /notifications/schedules/{schedule_id} */
    update: Mutation<'schedules.update'>,
  },
  security: {
    /** Get the latest security reading. GET /security/latest */
    latest: Query<'security.latest'>,
    /** List security readings, newest first. GET /security */
    list: Query<'security.list'>,
  },
  services: {
    /** Total the cost of a vehicle's services. GET /vehicles/{vehicle_id}/service-costs */
    costs: Query<'services.costs'>,
    /** Log a service. POST /vehicles/{vehicle_id}/services */
    create: Mutation<'services.create'>,
    /** Delete a service, leaving its reminder as it is. DELETE /services/{service_id} */
    delete: Mutation<'services.delete'>,
    /** List a vehicle's services, newest first. GET /vehicles/{vehicle_id}/services */
    list: Query<'services.list'>,
    /** Change a service. PATCH /services/{service_id} */
    update: Mutation<'services.update'>,
  },
  settings: {
    /** Get your settings. GET /settings */
    get: Query<'settings.get'>,
    /** Suspend or resume calls to the vendor. POST /settings/suspend-api */
    suspendApi: Mutation<'settings.suspendApi'>,
    /** Change your settings. PUT /settings */
    update: Mutation<'settings.update'>,
  },
  setup: {
    /** Choose between your own Tesla application and a relay. PUT /setup/way */
    chooseWay: Mutation<'setup.chooseWay'>,
    /** Fetch your account's vehicles, registering in its region if need be. POST /setup/cars */
    findCars: Mutation<'setup.findCars'>,
    /** Make a key if there is none, and register the domain with Tesla. POST /setup/register */
    register: Mutation<'setup.register'>,
    /** Check your Tesla application's client ID and secret, and store them. PUT /setup/application */
    saveApplication: Mutation<'setup.saveApplication'>,
    /** Get the sealing key, to keep apart from your backups. POST /setup/sealing-key */
    saveSealingKey: Mutation<'setup.saveSealingKey'>,
    /** Accept streaming's cost, for one vehicle or for all of yours that were never asked. POST /setup/streaming */
    startStreaming: Mutation<'setup.startStreaming'>,
    /** Show your steps of the set-up. GET /setup */
    status: Query<'setup.status'>,
  },
  shares: {
    /** List who a group is shared with. GET /groups/{group_id}/shares */
    ofGroup: Query<'shares.ofGroup'>,
    /** List who a vehicle is shared with. GET /vehicles/{vehicle_id}/shares */
    ofVehicle: Query<'shares.ofVehicle'>,
    /** Find the users of one name, in any letter case. GET /shares/recipients */
    recipients: Query<'shares.recipients'>,
    /** Share every vehicle that is, or will be, in a group. POST /groups/{group_id}/shares */
    shareGroup: Mutation<'shares.shareGroup'>,
    /** Share a vehicle, or change the level of a share. POST /vehicles/{vehicle_id}/shares */
    shareVehicle: Mutation<'shares.shareVehicle'>,
    /** Withdraw the share of a group. DELETE /groups/{group_id}/shares/{share_id} */
    withdrawGroup: Mutation<'shares.withdrawGroup'>,
    /** Withdraw the share of a vehicle. DELETE /vehicles/{vehicle_id}/shares/{share_id} */
    withdrawVehicle: Mutation<'shares.withdrawVehicle'>,
  },
  signIn: {
    /** Choose a password by an invitation or a reset link. POST /auth/accept */
    accept: Mutation<'signIn.accept'>,
    /** Change your password. POST /auth/password */
    changePassword: Mutation<'signIn.changePassword'>,
    /** Turn sign-in on. POST /auth/enable-sign-in */
    enable: Mutation<'signIn.enable'>,
    /** Become the first admin. POST /auth/first-admin */
    firstAdmin: Mutation<'signIn.firstAdmin'>,
    /** Tell what a sign-in link is for. GET /auth/link */
    link: Query<'signIn.link'>,
    /** Tell how people sign in here. GET /auth/options */
    options: Query<'signIn.options'>,
    /** Tell whether you have a password. GET /auth/password */
    password: Query<'signIn.password'>,
    /** Sign out. POST /auth/sign-out */
    signOut: Mutation<'signIn.signOut'>,
    /** Sign in with a password. POST /auth/sign-in */
    withPassword: Mutation<'signIn.withPassword'>,
  },
  signalSeries: {
    /** Get one signal as steps, for a chart. GET /vehicles/{vehicle_id}/signal-series/{field} */
    get: Query<'signalSeries.get'>,
  },
  signals: {
    /** List the known signals. GET /signals */
    catalogue: Query<'signals.catalogue'>,
    /** Get one signal's history, newest first. GET /vehicles/{vehicle_id}/signals/{field} */
    history: Query<'signals.history'>,
    /** Get the newest value of each of a vehicle's signals. GET /vehicles/{vehicle_id}/live */
    live: Query<'signals.live'>,
  },
  softwareUpdates: {
    /** List software updates, newest first. GET /software-updates */
    list: Query<'softwareUpdates.list'>,
  },
  solar: {
    /** Get the newest reading of a place's grid meter. GET /geofences/{geofence_id}/solar */
    get: Query<'solar.get'>,
    /** Report the power that a place exports. PUT /geofences/{geofence_id}/solar */
    report: Mutation<'solar.report'>,
  },
  states: {
    /** List the states of one day. GET /states/daily */
    daily: Query<'states.daily'>,
    /** Get a vehicle's latest state, and when it began. GET /vehicles/{vehicle_id}/states/latest */
    latest: Query<'states.latest'>,
    /** Total the time spent in each state. GET /states/summary */
    summary: Query<'states.summary'>,
    /** List states, oldest first, cut to the period. GET /states/timeline */
    timeline: Query<'states.timeline'>,
  },
  statistics: {
    /** Get the statistics of a week, month or year. GET /statistics */
    get: Query<'statistics.get'>,
  },
  streamErrors: {
    /** List the errors that your cars met while streaming. GET /vendor/fleet-telemetry/errors */
    list: Query<'streamErrors.list'>,
    /** List the VINs that report streaming errors. GET /vendor/fleet-telemetry/error-vins */
    vins: Query<'streamErrors.vins'>,
  },
  streaming: {
    /** Show the fields that are streamed by default, and their cost. GET /devtools/fleet-telemetry-defaults */
    defaults: Query<'streaming.defaults'>,
    /** Delete the telemetry configuration of a vehicle or a group. DELETE /devtools/fleet-telemetry-config */
    delete: Mutation<'streaming.delete'>,
    /** List each vehicle's telemetry configuration. GET /devtools/fleet-telemetry-config */
    list: Query<'streaming.list'>,
    /** Tell a vehicle, or every member of a group, to stream. POST /devtools/fleet-telemetry-subscribe */
    subscribe: Mutation<'streaming.subscribe'>,
  },
  summaries: {
    /** Have the model summarise a charge. POST /ai/summaries/charge/{session_id} */
    charge: Mutation<'summaries.charge'>,
    /** Have the model summarise a drive. POST /ai/summaries/drive/{drive_id} */
    drive: Mutation<'summaries.drive'>,
    /** Have the model summarise a month, beside the month before. POST /ai/summaries/month */
    month: Mutation<'summaries.month'>,
  },
  system: {
    /** Review the settings. GET /system/config-validation */
    configValidation: Query<'system.configValidation'>,
    /** List every error code. GET /system/errors/catalog */
    errorCatalog: Query<'system.errorCatalog'>,
    /** Check each part of the server. GET /system/health */
    health: Query<'system.health'>,
    /** Get the state of the server. GET /system/status */
    status: Query<'system.status'>,
    /** List the callers that the cars' port turned away. GET /system/stream-refusals */
    streamRefusals: Query<'system.streamRefusals'>,
    /** See whether signals arrive. GET /telemetry */
    telemetry: Query<'system.telemetry'>,
    /** Get the version. GET /system/version */
    version: Query<'system.version'>,
    /** List the background jobs of this replica. GET /system/workers */
    workers: Query<'system.workers'>,
  },
  telemetry: {
    /** List the messages that could not be decoded, newest first. GET /telemetry/dead-letters */
    deadLetters: Query<'telemetry.deadLetters'>,
    /** Store signals. POST /telemetry/ingest */
    ingest: Mutation<'telemetry.ingest'>,
  },
  teslamateApi: {
    /** Tell whether TeslaMate's phone apps can connect. GET /integrations/teslamate-api */
    get: Query<'teslamateApi.get'>,
    /** Let TeslaMate's phone apps connect, or stop them. PUT /integrations/teslamate-api */
    update: Mutation<'teslamateApi.update'>,
  },
  teslamateIds: {
    /** List your vehicles' ids in TeslaMate's topics. GET /integrations/teslamate-ids */
    list: Query<'teslamateIds.list'>,
    /** Choose whether a vehicle keeps its id from TeslaMate in TeslaMate's topics. PUT /vehicles/{vehicle_id}/teslamate-id */
    set: Mutation<'teslamateIds.set'>,
  },
  tirePressure: {
    /** Get the latest tire pressure reading. GET /tire-pressure/latest */
    latest: Query<'tirePressure.latest'>,
    /** List tire pressure readings, newest first. GET /tire-pressure */
    list: Query<'tirePressure.list'>,
  },
  tireSets: {
    /** Add a set of tyres. POST /vehicles/{vehicle_id}/tire-sets */
    create: Mutation<'tireSets.create'>,
    /** Delete a set of tyres with its mountings. DELETE /tire-sets/{tire_set_id} */
    delete: Mutation<'tireSets.delete'>,
    /** Delete a mounting that did not happen. DELETE /tire-mountings/{mounting_id} */
    deleteMounting: Mutation<'tireSets.deleteMounting'>,
    /** List a vehicle's sets of tyres, with distance and consumption. GET /vehicles/{vehicle_id}/tire-sets */
    list: Query<'tireSets.list'>,
    /** Note that a set of tyres was put on. POST /tire-sets/{tire_set_id}/mountings */
    mount: Mutation<'tireSets.mount'>,
    /** Rename a set of tyres, or change its notes. PATCH /tire-sets/{tire_set_id} */
    update: Mutation<'tireSets.update'>,
  },
  totp: {
    /** Start setting up two-factor codes. POST /auth/totp/enroll */
    enroll: Mutation<'totp.enroll'>,
    /** Replace your backup codes. POST /auth/totp/backup-codes/regenerate */
    regenerateBackupCodes: Mutation<'totp.regenerateBackupCodes'>,
    /** Turn two-factor codes off, with their backup codes. DELETE /auth/totp */
    remove: Mutation<'totp.remove'>,
    /** Tell whether your two-factor codes are on. GET /auth/totp */
    status: Query<'totp.status'>,
    /** Confirm it is you with a two-factor code. POST /auth/totp/sudo */
    sudo: Mutation<'totp.sudo'>,
    /** Turn two-factor codes on with a first code. POST /auth/totp/verify */
    verify: Mutation<'totp.verify'>,
  },
  trips: {
    /** List the trips that a vehicle was on at a time. GET /trips/at */
    at: Query<'trips.at'>,
    /** Save a date range as a trip. POST /trips */
    create: Mutation<'trips.create'>,
    /** Delete a saved trip, keeping its drives and charges. DELETE /trips/{trip_id} */
    delete: Mutation<'trips.delete'>,
    /** Get a saved trip. GET /trips/{trip_id} */
    get: Query<'trips.get'>,
    /** List automatic and saved trips, newest first. GET /trips */
    list: Query<'trips.list'>,
    /** Rename a saved trip or change its dates. PATCH /trips/{trip_id} */
    update: Mutation<'trips.update'>,
  },
  userPreferences: {
    /** Get the latest user preferences reading. GET /user-preferences/latest */
    latest: Query<'userPreferences.latest'>,
    /** List user preferences readings, newest first. GET /user-preferences */
    list: Query<'userPreferences.list'>,
  },
  users: {
    /** Change several roles, all or none. PUT /admin/rbac/matrix */
    assignRoles: Mutation<'users.assignRoles'>,
    /** Add a user before their first sign-in. POST /admin/users */
    create: Mutation<'users.create'>,
    /** Remove a user. DELETE /admin/users/{user_id} */
    delete: Mutation<'users.delete'>,
    /** List users. GET /admin/users */
    list: Query<'users.list'>,
    /** List what each role may do, and who has it. GET /admin/rbac/matrix */
    matrix: Query<'users.matrix'>,
    /** Tell who is calling. GET /me */
    me: Query<'users.me'>,
    /** Change a user's role. PUT /admin/users/{user_id} */
    setRole: Mutation<'users.setRole'>,
  },
  vampireDrain: {
    /** List what was lost while parked, newest first. GET /vampire-drain */
    list: Query<'vampireDrain.list'>,
    /** Total what was lost while parked. GET /vampire-drain/stats */
    stats: Query<'vampireDrain.stats'>,
  },
  vehicleConfig: {
    /** Get the latest vehicle config reading. GET /vehicle-config/latest */
    latest: Query<'vehicleConfig.latest'>,
    /** List vehicle config readings, newest first. GET /vehicle-config */
    list: Query<'vehicleConfig.list'>,
  },
  vehicles: {
    /** List the vehicles that need attention, each with its reasons. GET /fleet/attention */
    attention: Query<'vehicles.attention'>,
    /** Get a vehicle by its VIN. GET /vins/{vin} */
    byVin: Query<'vehicles.byVin'>,
    /** Gather the vehicles in an area into clusters, for a map. GET /fleet/clusters */
    clusters: Query<'vehicles.clusters'>,
    /** Delete a vehicle and all its data. DELETE /vehicles/{vehicle_id} */
    delete: Mutation<'vehicles.delete'>,
    /** Get a vehicle. GET /vehicles/{vehicle_id} */
    get: Query<'vehicles.get'>,
    /** List vehicles. GET /vehicles */
    list: Query<'vehicles.list'>,
    /** List a vehicle's positions, newest first. GET /vehicles/{vehicle_id}/positions */
    positions: Query<'vehicles.positions'>,
    /** Count vehicles, by state and by what needs attention. GET /fleet/summary */
    summary: Query<'vehicles.summary'>,
    /** Set a vehicle's labels. PATCH /vehicles/{vehicle_id} */
    update: Mutation<'vehicles.update'>,
  },
  webhooks: {
    /** Create a webhook endpoint. POST /webhooks */
    create: Mutation<'webhooks.create'>,
    /** Delete a webhook endpoint, with its deliveries. DELETE /webhooks/{webhook_id} */
    delete: Mutation<'webhooks.delete'>,
    /** List an endpoint's deliveries, newest first. GET /webhooks/{webhook_id}/deliveries */
    deliveries: Query<'webhooks.deliveries'>,
    /** Get a delivery. GET /webhooks/{webhook_id}/deliveries/{delivery_id} */
    delivery: Query<'webhooks.delivery'>,
    /** Get a webhook endpoint. GET /webhooks/{webhook_id} */
    get: Query<'webhooks.get'>,
    /** List your webhook endpoints. GET /webhooks */
    list: Query<'webhooks.list'>,
    /** Send an event again. POST /webhooks/{webhook_id}/deliveries/{delivery_id}/resend */
    resend: Mutation<'webhooks.resend'>,
    /** Replace an endpoint's signing secret. POST /webhooks/{webhook_id}/rotate-secret */
    rotateSecret: Mutation<'webhooks.rotateSecret'>,
    /** Send a test event. POST /webhooks/{webhook_id}/test */
    test: Mutation<'webhooks.test'>,
    /** Change a webhook endpoint. PATCH /webhooks/{webhook_id} */
    update: Mutation<'webhooks.update'>,
  },
};

/** For `@trpc/client` and its bindings. */
export type AppRouter = trpc.TRPCBuiltRouter<Root, Routes<false>>;

/** `AppRouter` for a client that passes `after` to the live event streams, and so gets `{id, data}`. */
export type TrackedAppRouter = trpc.TRPCBuiltRouter<Root, Routes<true>>;
