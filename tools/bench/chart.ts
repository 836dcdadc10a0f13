import type { Panel } from "./section";

const COLUMNS = 2;
const MARGIN = 20;
const HEADING_HEIGHT = 36;
const PANEL = { width: 400, height: 154, barsTop: 44 };
const BAR = { left: 110, longest: 210, height: 16, pitch: 22 };
const COLORS = { ours: "#1f6feb", others: "#9aa4af", text: "#1f2328", muted: "#59636e", paper: "#ffffff" };

function drawPanel({ title, measure, bars }: Panel, place: number): string[] {
	const x = MARGIN + (place % COLUMNS) * PANEL.width;
	const y = MARGIN + HEADING_HEIGHT + Math.floor(place / COLUMNS) * PANEL.height;
	const most = Math.max(...bars.map(({ value }) => value)) || 1;
	const drawn = bars.flatMap(({ name, value, label }, index) => {
		const top = PANEL.barsTop + index * BAR.pitch;
		const width = Math.max(1, Math.round((value / most) * BAR.longest));
		const fill = index === 0 ? COLORS.ours : COLORS.others;
		return [
			`<text y="${top + 13}">${name}</text>`,
			`<rect x="${BAR.left}" y="${top}" width="${width}" height="${BAR.height}" fill="${fill}"/>`,
			`<text x="${BAR.left + width + 6}" y="${top + 13}">${label}</text>`,
		];
	});
	return [
		`<g transform="translate(${x} ${y})">`,
		`<text y="14" font-size="14" font-weight="bold">${title}</text>`,
		`<text y="32" fill="${COLORS.muted}">${measure}</text>`,
		...drawn,
		"</g>",
	];
}

/** Bar charts side by side, each on a scale of its own that starts at 0. The paper keeps it legible on a dark page. */
export function drawChart(heading: string, panels: readonly Panel[]): string {
	const width = 2 * MARGIN + COLUMNS * PANEL.width;
	const height = MARGIN + HEADING_HEIGHT + Math.ceil(panels.length / COLUMNS) * PANEL.height;
	const font = `font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${COLORS.text}"`;
	return [
		`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ${font}>`,
		`<title>${heading}</title>`,
		`<rect width="${width}" height="${height}" fill="${COLORS.paper}"/>`,
		`<text x="${MARGIN}" y="${MARGIN + 14}" font-size="17" font-weight="bold">${heading}</text>`,
		...panels.flatMap(drawPanel),
		"</svg>\n",
	].join("\n");
}
