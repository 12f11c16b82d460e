//! The frame of the page.

use leptos::prelude::*;

use super::{
    drawer::Drawer,
    flow::DataFlow,
    graph::GraphPane,
    icon::{self, IconButton},
    learn::{Guide, PaneTabs},
    masthead::Masthead,
    outside::OutsideBar,
    sources::Sources,
    splitter::{Side, Size, Splitter},
};
use crate::{course::Course, model::Model, sharing};

#[component]
pub fn App() -> impl IntoView {
    let model = Model::provide();
    Course::provide(model);
    sharing::follow_links(model);
    let (sources, flow) = (Size::default(), Size::default());
    let pane = RwSignal::new(Some(1));

    view! {
        <div class="app" data-pane=move || pane.get()>
            <Masthead />
            <NoticeBar />
            <nav class="phone-tabs">
                <PaneTabs pane />
            </nav>
            <Guide />
            <main class="panes">
                <Sources size=sources />
                <Splitter label="Resize the editors" side=Side::Left size=sources />
                <GraphPane />
                <Splitter label="Resize the stages" side=Side::Right size=flow />
                <DataFlow size=flow />
            </main>
            <OutsideBar />
            <Drawer />
        </div>
    }
}

#[component]
fn NoticeBar() -> impl IntoView {
    let model = Model::get();
    move || {
        model.notice.get().map(|notice| {
            view! {
                <div class="notice" role="alert" data-tone=notice.tone.name()>
                    {icon::verdict(notice.tone)}
                    <p>{notice.text}</p>
                    <IconButton label="Dismiss" icon=icon::CROSS on:click=move |_| model.notice.set(None) />
                </div>
            }
        })
    }
}
