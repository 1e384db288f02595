import { api, type Summary } from "../../bridge";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";
import { Markdown } from "../markdown/Markdown";

const banner = /^message:/i;

/** A recipe's words of welcome, and the messages that it offers as buttons. */
export function RecipeStart({ chat }: { chat: Summary }) {
  const activities = chat.recipe?.activities ?? [];
  const welcome = activities.find((activity) => banner.test(activity));
  if (activities.length === 0) return null;
  return (
    <div className="flex flex-col gap-3">
      {welcome && <Markdown text={welcome.replace(banner, "")} />}
      <div className="flex flex-wrap gap-2">
        {[...new Set(activities)]
          .filter((activity) => activity !== welcome)
          .map((activity) => (
            <Button
              key={activity}
              small
              className="h-auto! min-h-8 py-1 text-start whitespace-normal!"
              onClick={() => toastOnError(api.chats.send(chat.id, activity, []))}
            >
              {activity}
            </Button>
          ))}
      </div>
    </div>
  );
}
