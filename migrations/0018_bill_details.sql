-- What a bill says besides its total. Null for one that was fetched before these were kept.
alter table billed_charges
  add column site_name text,
  add column energy_wh double precision,
  add column fees jsonb;

alter table charges
  add column billed_site_name text,
  add column billed_energy_wh double precision,
  add column billed_fees jsonb;
