import type { Result } from "../../src";
import { Commit, encodeJson } from "../../src/testing";
import { Call } from "./calls";

const VALUE_LENGTH = 140;
const TAGS_LENGTH = 50;

/** Long values differ at their ends. */
function clip(text: string, length = VALUE_LENGTH): string {
	return text.size() > length ? `${text.sub(1, length / 2)} ... ${text.sub(-length / 2)}` : text;
}

/** A run as lines of text, in order of time. */
export class Trace {
	/** Shortens a value to what tells it from the others. */
	public show: (value: unknown) => string = encodeJson;
	private readonly entries: { readonly time: number; readonly order: number; readonly text: string }[] = [];

	public add(time: number, text: string): void {
		this.entries.push({ time, text, order: this.entries.size() });
	}

	public made({ host, subject, label, madeAt, timeout }: Call): void {
		this.add(madeAt, `server ${host.server.id} ${subject} ${label} is called, with ${timeout} s`);
	}

	public answered({ host, subject, label, answeredAt, result }: Call): void {
		this.add(answeredAt!, `server ${host.server.id} ${subject} ${label} -> ${this.describe(result!)}`);
	}

	public committed(subject: string, commit: Commit, value: unknown): void {
		const { server, method, sentAt, late, repeated, userIds, metadata } = commit;
		const how = `sent at ${"%.2f".format(sentAt)}${late ? ", late" : ""}${repeated ? ", to be repeated" : ""}`;
		const tags =
			commit.ordered || value === undefined ? "" : ` ${clip(encodeJson([userIds, metadata]), TAGS_LENGTH)}`;
		const content = value === undefined ? "nothing" : clip(this.show(value));
		this.add(commit.time, `server ${server} ${subject} COMMIT by ${method} (${how}): ${content}${tags}`);
	}

	public lines(): string[] {
		this.entries.sort((a, b) => (a.time === b.time ? a.order < b.order : a.time < b.time));
		return this.entries.map(({ time, text }) => "%8.2f  %s".format(time, text));
	}

	private describe(result: Result<unknown>): string {
		if (!result.ok) return `${result.error.kind}, ${result.error.outcome}`;
		const value = result.value === undefined ? "" : ` ${clip(this.show(result.value))}`;
		return `${result.cancelled ? "cancelled" : "ok"}${value}`;
	}
}
