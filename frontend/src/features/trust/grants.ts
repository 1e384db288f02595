import type { Grant } from "../../bridge";
import { formatTool, t } from "../../locales";

/** What a grant allows, without for how long. */
export function grantText({ tool: name, action, prefix, folder = "", readOnly, destination }: Grant): string {
  if (destination) return t("grant.destination", { destination });
  if (!action) return t(readOnly ? "grant.readFolder" : "grant.folder", { folder });
  if (prefix) return t("grant.prefix", { prefix });
  const title = formatTool(name, action);
  const tool = action.source ? t("grant.toolOf", { title, source: action.source }) : title;
  return folder ? t("grant.inFolder", { tool, folder }) : tool;
}
