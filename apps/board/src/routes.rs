//! What the server answers.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, Query as UrlQuery, State};
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};
use tafl_engine::{Dice, Game};
use tokio::sync::Semaphore;

use crate::archive::{Archive, Filter};
use crate::thinking::{self, LEVELS};
use crate::variants::{Variant, Variants};
use crate::view::{self, Query};

const MAX_BODY_BYTES: usize = 128 << 10;
/// How long a search waits for its turn.
const PATIENCE: Duration = Duration::from_secs(10);

macro_rules! files {
    ($kind:literal: $($name:literal),*) => { [$(($name, $kind, include_str!(concat!("../web/", $name)))),*] };
}

pub(crate) struct App {
    pub variants: Variants,
    pub first_variant: String,
    pub is_chosen: bool,
    pub archive: Option<Archive>,
    pub searches: Arc<Semaphore>,
    pub is_local: bool,
}

type Shared = State<Arc<App>>;
type Answer = Result<Json<Value>, (StatusCode, String)>;
type Outcome = tafl_records::Result<Value>;
type Job = fn(&Variant, Game, &Query, &Arc<AtomicBool>) -> Outcome;

fn answer(
    app: &App,
    query: &Query,
    job: impl Fn(&Variant, Game, &Query, &Arc<AtomicBool>) -> Outcome,
    stop: &Arc<AtomicBool>,
) -> Answer {
    let variant = app.variants.0.iter().find(|variant| variant.id == query.variant);
    let variant = variant
        .ok_or_else(|| (StatusCode::NOT_FOUND, "This server has no such variant. Reload the page.".to_owned()))?;
    let outcome = query.replay(&variant.rules).and_then(|game| job(variant, game, query, stop));
    outcome.map(Json).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
}

/// A question about a game that needs no search.
fn quick(job: Job) -> MethodRouter<Arc<App>> {
    post(async move |State(app): Shared, Json(query): Json<Query>| answer(&app, &query, job, &Arc::default()))
}

/// Stops a search whose request has gone away.
struct Leash(Arc<AtomicBool>);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// One that does, and so waits its turn and runs on a thread of its own.
fn slow(job: Job) -> MethodRouter<Arc<App>> {
    post(async move |State(app): Shared, Json(query): Json<Query>| -> Answer {
        let turn = tokio::time::timeout(PATIENCE, app.searches.clone().acquire_owned()).await;
        let turn =
            turn.map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "the computer is busy with other searches".to_owned()))?;
        let leash = Leash(Arc::default());
        let stop = leash.0.clone();
        let search = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            answer(&app, &query, job, &stop)
        });
        search.await.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
    })
}

async fn start(State(app): Shared) -> Json<Value> {
    Json(json!({
        "variants": app.variants.0.iter().map(Variant::describe).collect::<Vec<_>>(),
        "first_variant": app.first_variant,
        "is_chosen": app.is_chosen,
        "levels": LEVELS.iter().map(|level| json!({ "name": level.name, "sight": level.sight })).collect::<Vec<_>>(),
        "run": app.archive.as_ref().map(Archive::describe),
    }))
}

fn found(value: Option<Value>) -> Answer {
    value.map(Json).ok_or_else(|| (StatusCode::NOT_FOUND, "this server has no such run or game".to_owned()))
}

async fn run_page(State(app): Shared, UrlQuery(filter): UrlQuery<Filter>) -> Answer {
    found(app.archive.as_ref().map(|archive| archive.page(&filter)))
}

async fn run_game(State(app): Shared, Path(index): Path<usize>) -> Answer {
    found(app.archive.as_ref().and_then(|archive| archive.moves(index)))
}

async fn otg(State(app): Shared, Json(query): Json<Query>) -> Answer {
    let stored = app.archive.as_ref().and_then(|archive| archive.record(&query));
    answer(&app, &query, |_, game, _, _| view::otg(&game, stored), &Arc::default())
}

fn computer_move(variant: &Variant, game: Game, query: &Query, stop: &Arc<AtomicBool>) -> tafl_records::Result<Value> {
    // People want another game each time, so these dice alone have no seed.
    let mut dice = Dice::new(RandomState::new().hash_one(0));
    Ok(json!(thinking::choose(variant, &game, query.level, &mut dice, stop)?.to_string()))
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let scripts = files!("text/javascript": "api.js", "board.js", "dom.js", "explore.js", "graph.js", "main.js", "play.js", "run.js", "setup.js", "storage.js");
    let others = [
        files!("text/html": "index.html"),
        files!("text/css": "page.css"),
        files!("text/css": "board.css"),
        files!("image/svg+xml": "icon.svg"),
    ];
    let mut router = Router::new();
    for (name, kind, text) in scripts.into_iter().chain(others.into_iter().flatten()) {
        let file = async move || ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text);
        router = router.route(&format!("/{}", name.trim_start_matches("index.html")), get(file));
    }
    router
        .route("/api/start", get(start))
        .route("/api/run", get(run_page))
        .route("/api/run/{index}", get(run_game))
        .route("/api/view", quick(|_, game, _, _| Ok(view::view(&game))))
        .route("/api/otg", post(otg))
        .route("/api/rules", quick(|_, game, _, _| Ok(json!(view::rules_from(game.position())?.to_toml()))))
        .route("/api/move", slow(computer_move))
        .route("/api/analysis", slow(|variant, game, _, stop| Ok(thinking::analysis(variant, &game, stop))))
        .route("/api/graph", slow(|variant, game, _, stop| Ok(thinking::graph(variant, game, stop))))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(app.is_local, crate::guard::guard))
        .with_state(app)
}
