//! The graph, coloured up to the cursor.

use asl_playground::{
    layout::{Edge, Graph, Label, Node, Passage, Point, Rect, STATE_HEIGHT},
    protocol::{Locate, Seek},
    view::Tone,
};
use leptos::{
    ev::{KeyboardEvent, PointerEvent, WheelEvent},
    prelude::*,
    svg,
};
use wasm_bindgen::prelude::*;

use super::{
    breakpoints,
    flow::StaleBadge,
    icon::{self, IconButton},
    present::Token,
    viewport::Viewport,
};
use crate::{address, model::Model, presentation::Presentation};

/// A press that moves further than this is a drag, not a click.
const DRAG: f64 = 4.0;
/// From the top of a state to the foot of the next.
const SIGHT: f64 = 3.5 * STATE_HEIGHT;

#[component]
pub fn GraphPane() -> impl IntoView {
    let model = Model::get();
    let canvas = NodeRef::<svg::Svg>::new();
    let pane = measure(canvas);
    let size = Memo::new(move |_| model.graph.with(|graph| Point { x: graph.width, y: graph.height }));
    let viewport = RwSignal::new(Viewport { offset: Point::default(), scale: 1.0 });
    let change = move |change: &dyn Fn(Viewport) -> Viewport| viewport.set(change(viewport.get_untracked()));
    let current = Memo::new(move |_| model.with_step(|step| step.node).flatten());
    let is_presenting = Presentation::get().is_on;
    let unreached = RwSignal::new(None::<String>);
    Effect::new(move || model.step.with(|_| unreached.set(None)));
    Effect::new(move |framed: Option<(Point, Point)>| {
        let (size, pane) = (size.get(), pane.get());
        if framed != Some((size, pane)) {
            viewport
                .set(if is_presenting.get_untracked() { Viewport::projected } else { Viewport::opening }(size, pane));
        }
        if let Some(rect) = current.get().and_then(|index| Some(model.graph.read_untracked().nodes.get(index)?.rect)) {
            // A class should also see where the state can lead.
            let height = if is_presenting.get_untracked() { SIGHT.min(size.y - rect.y) } else { STATE_HEIGHT };
            change(&|viewport| viewport.revealing(Rect { height, ..rect }, pane));
        }
        (size, pane)
    });

    let zoom = move |factor: f64| {
        let Point { x, y } = pane.get_untracked();
        change(&|viewport| viewport.zoomed(factor, Point { x: x / 2.0, y: y / 2.0 }));
    };
    let on_wheel = move |event: WheelEvent| {
        // A reader who scrolls past an embedded page does not mean to zoom it.
        if address::is_embedded() && !event.ctrl_key() {
            return;
        }
        event.prevent_default();
        let Some(corner) = canvas.get_untracked().map(|canvas| canvas.get_bounding_client_rect()) else { return };
        let pivot = Point { x: f64::from(event.client_x()) - corner.x(), y: f64::from(event.client_y()) - corner.y() };
        change(&|viewport| viewport.zoomed((-event.delta_y().clamp(-40.0, 40.0) / 250.0).exp(), pivot));
    };
    let grip = StoredValue::new(None::<Point>);
    let pointer = |event: &PointerEvent| Point { x: event.client_x().into(), y: event.client_y().into() };
    let on_move = move |event: PointerEvent| {
        let (Some(from), Some(canvas), to) = (grip.get_value(), canvas.get_untracked(), pointer(&event)) else {
            return;
        };
        let is_dragging = canvas.has_pointer_capture(event.pointer_id()) || (to.x - from.x).hypot(to.y - from.y) > DRAG;
        if event.buttons() == 1 && event.is_primary() && is_dragging {
            // Capturing also keeps the click that ends the drag from a state.
            _ = canvas.set_pointer_capture(event.pointer_id());
            change(&|viewport| viewport.panned(to.x - from.x, to.y - from.y));
            grip.set_value(Some(to));
        }
    };

    view! {
        <section class="pane graph" aria-label="Graph">
            <header class="bar">
                <h2>"Graph"</h2>
                <StaleBadge />
                <span class="spacer" />
                <div>
                    <IconButton label="Zoom out" icon=icon::MINUS on_click=move |_| zoom(0.8) />
                    <IconButton label="Zoom in" icon=icon::PLUS on_click=move |_| zoom(1.25) />
                    <IconButton
                        label="Fit"
                        icon=icon::FIT
                        on_click=move |_| viewport.set(Viewport::fitting(size.get_untracked(), pane.get_untracked()))
                    />
                </div>
            </header>
            <svg
                class="canvas"
                node_ref=canvas
                on:wheel=on_wheel
                on:pointerdown=move |event| grip.set_value(Some(pointer(&event)))
                on:pointerup=move |_| grip.set_value(None)
                on:pointermove=on_move
            >
                <g transform=move || viewport.get().transform() class:stale=model.is_stale>
                    {move || drawing(model.graph.get(), current, unreached)}
                    <Token />
                </g>
                <g class="faults" transform=move || viewport.get().transform()>{move || faults(model)}</g>
            </svg>
            <p class="unreached" aria-live="polite">
                {move || unreached.get().map(|name| format!("The run did not reach \"{name}\"."))}
            </p>
            <p class="empty" hidden=move || !model.graph.read().nodes.is_empty() || model.outcome.read().is_none()>
                "The states of the definition are drawn here."
            </p>
        </section>
    }
}

/// The element's width and height, as they change.
fn measure(element: NodeRef<svg::Svg>) -> RwSignal<Point> {
    let size = RwSignal::new(Point::default());
    element.on_load(move |element| {
        let observed = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            let rect = element.get_bounding_client_rect();
            size.set(Point { x: rect.width(), y: rect.height() });
        });
        if let Ok(observer) = web_sys::ResizeObserver::new(on_resize.into_js_value().unchecked_ref()) {
            observer.observe(&observed);
        }
    });
    size
}

fn drawing(graph: Graph, current: Memo<Option<usize>>, unreached: RwSignal<Option<String>>) -> AnyView {
    let (model, is_over) = (Model::get(), Presentation::get().is_step_over);
    let edge_tone = move |index: usize| {
        Memo::new(move |_| model.with_step(|step| step.colours.edge(index, is_over.get())).flatten())
    };
    let (mut lines, mut labels) = (Vec::new(), Vec::new());
    for (index, Edge { passage, line, arrow, label, .. }) in graph.edges.into_iter().enumerate() {
        let tone = edge_tone(index);
        let tone = move || tone.get().map(Tone::name);
        let class = if matches!(passage, Passage::Catch(_)) { "edge catch" } else { "edge" };
        lines.push(
            view! { <g class=class data-tone=tone><path class="line" d=line /><path class="arrow" d=arrow /></g> },
        );
        labels.extend(label.map(|label| view! { <g class="edge-label" data-tone=tone>{pill(label)}</g> }));
    }
    let lanes = graph.lanes.into_iter().map(|lane| rectangle("lane", lane, 6.0));
    let terminals = graph.terminals.into_iter().map(|label| view! { <g class="terminal">{pill(label)}</g> });
    let nodes = graph.nodes.into_iter().enumerate().map(|(index, state)| node(index, state, current, unreached));
    (nodes.collect_view(), lanes.collect_view(), lines, labels, terminals.collect_view()).into_any()
}

fn node(
    index: usize,
    Node { name, title, state_type, rect }: Node,
    current: Memo<Option<usize>>,
    unreached: RwSignal<Option<String>>,
) -> AnyView {
    let (model, is_over) = (Model::get(), Presentation::get().is_step_over);
    let colour = Memo::new(move |_| model.with_step(|step| step.colours.node(index, is_over.get())).flatten());
    let is_current = Memo::new(move |_| current.get() == Some(index));
    let (name, glyph) = (StoredValue::new(name), icon::of_state(&state_type));
    let select = move || select(model, name.get_value(), unreached);
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" | " " => select(),
            "b" if !event.ctrl_key() && !event.meta_key() => breakpoints::toggle(model, name.get_value()),
            _ => return,
        }
        event.prevent_default();
    };
    let caption = move || match colour.get() {
        Some(colour) if colour.visits > 1 => format!("{state_type} × {}", colour.visits),
        _ => state_type.clone(),
    };
    let verdict = move || {
        let tone = colour.get()?.tone;
        Some(view! {
            <g class="verdict" transform=format!("translate({} 1)", rect.width - 1.0)>
                <circle r="7.5" />
                <path class="glyph" transform="scale(0.65) translate(-8 -8)" d=icon::of_tone(tone) />
            </g>
        })
    };
    let class = if rect.height > STATE_HEIGHT { "node container" } else { "node" };
    let frame = Rect { x: 0.0, y: 0.0, ..rect };

    view! {
        <g
            class=class
            transform=format!("translate({} {})", rect.x, rect.y)
            role="button"
            tabindex="0"
            aria-label=name.get_value()
            aria-current=move || is_current.get().then_some("step")
            aria-describedby=move || breakpoints::is_set(model, &name.read_value()).then_some(breakpoints::DESCRIPTION)
            data-tone=move || colour.get().map(|colour| colour.tone.name())
            on:click=move |_| select()
            on:keydown=on_key
        >
            {rectangle("halo", Rect { x: -2.5, y: -2.5, width: rect.width + 5.0, height: rect.height + 5.0 }, 10.5)}
            {rectangle("box", frame, 8.0)}
            <path class="glyph" transform="translate(12 13)" d=glyph />
            <text class="name" x="37" y="19">{title}</text>
            <text class="type" x="37" y="33">{caption}</text>
            {verdict}
            {breakpoints::mark(model, name)}
        </g>
    }
    .into_any()
}

/// They are drawn over the graph, which is dimmed while there are any.
fn faults(model: Model) -> AnyView {
    let (graph, faulty) = (model.graph.read(), model.faulty.read());
    let mark = |&Node { rect, ref name, .. }: &Node| {
        view! {
            <g role="img" aria-label=format!("{name} has an error")>
                {rectangle("", rect, 8.0)}
                <circle cx=rect.x + rect.width - 1.0 cy=rect.y + 1.0 r="8" />
                <path class="glyph" transform=format!("translate({} {}) scale(0.65) translate(-8 -8)", rect.x + rect.width - 1.0, rect.y + 1.0) d=icon::ALERT />
            </g>
        }
    };
    graph.nodes.iter().filter(|node| faulty.contains(&node.name)).map(mark).collect_view().into_any()
}

/// Goes to a state's next visit or, if it has none, to its text.
fn select(model: Model, name: String, unreached: RwSignal<Option<String>>) {
    model.seek_or(Seek::State(name.clone()), move || {
        model.ask(None, Locate(name), move |state| {
            let Some(state) = state else { return };
            model.selection.set(Some((model.shown.get_untracked(), state.range)));
            unreached.set(Some(state.name));
        });
    });
}

fn pill(Label { text, rect }: Label) -> impl IntoView {
    let Point { x, y } = rect.centre();
    (rectangle("", rect, rect.height / 2.0), view! { <text x=x y=y>{text}</text> })
}

fn rectangle(class: &'static str, rect: Rect, radius: f64) -> impl IntoView {
    view! { <rect class=class x=rect.x y=rect.y width=rect.width height=rect.height rx=radius /> }
}
