import { api, type Rule, type ToolCard } from "../../bridge";
import { formatTool, t } from "../../locales";
import { Segments } from "../../ui/Choices";
import { Row } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";

const rules: Rule[] = ["", "always", "ask", "never"];

/** A tool with the user's rule for it. `described` adds what the tool says of itself. */
export function ToolRow({ tool, described }: { tool: ToolCard; described?: boolean }) {
  const title = formatTool(tool.name, tool.action);
  const description = described && (
    <span className="line-clamp-2 wrap-anywhere" title={tool.description}>
      {tool.description}
    </span>
  );
  return (
    <Row title={title} about={description}>
      <Segments
        label={title}
        value={tool.rule}
        options={rules.map((rule) => ({ value: rule, label: t(`rule.${rule || "byMode"}`) }))}
        onChange={(rule) => toastOnError(api.extensions.setRule(tool.name, rule))}
      />
    </Row>
  );
}
