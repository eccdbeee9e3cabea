//! The store, the counts, the traffic and the one line that says whether all is well.

use onereply_proto::v1::{GetOverviewResponse, Severity, TrafficSample};
use ratatui::{
    Frame,
    layout::{Constraint::*, Layout, Rect},
    style::Stylize,
    text::{Line, Span},
    widgets::Sparkline,
};

use super::{Scene, fade, shown_stamp, theme::Theme, toned};
use crate::{
    columns::{severity_look, state_name, state_tone},
    text::{Tone, clip, count},
    time::{seconds, span},
};

/// The figure above a sparkline is the mean of this many seconds.
const RECENT: usize = 10;

pub fn height(screen: Rect) -> u16 {
    match screen.height {
        ..15 => 3,
        15..30 => 5,
        _ => 6,
    }
}

pub fn draw(frame: &mut Frame, area: Rect, scene: Scene) {
    let rows = [Length(1), Length(1), Fill(1), Length(1)];
    let [title, counts, traffic, health] = Layout::vertical(rows).areas(area);
    let state = scene.state;
    draw_title(frame, title, scene);
    if let Some(overview) = &state.overview {
        frame.render_widget(state_counts(overview, area.width), counts);
        draw_traffic(frame, traffic, &overview.traffic);
        if state.is_old(state.sidecars.stamp, scene.at) {
            fade(frame, counts.union(traffic));
        }
    }
    let (text, tone) = health_sentence(scene);
    let text = clip(&scene.theme.text(&text), area.width.into());
    frame.render_widget(toned(text, tone), health);
}

fn draw_title(frame: &mut Frame, area: Rect, scene: Scene) {
    let Scene { state, theme, .. } = scene;
    let mut badges = Line::default();
    if state.read_only {
        badges.push_span(toned(" read-only ", Tone::Manual));
    }
    badges.push_span(liveness(scene));
    let [left, right] = Layout::horizontal([Fill(1), Length(badges.width() as u16)]).areas(area);
    let mut line = Line::from(vec![
        "onereply ".cyan().bold(),
        theme.fit(&state.address, 28).into(),
    ]);
    let store = state.overview.as_ref().and_then(|o| o.store.as_ref());
    if let Some(store) = store.filter(|_| area.width >= 60) {
        let sidecars = count(state.sidecars.cursor.total as u64, "sidecar");
        let health = match store.healthy {
            _ if state.connection_failure.is_some() => toned("unknown", Tone::Faint),
            true => toned("healthy", Tone::Good),
            false => toned("DOWN", Tone::Bad).bold(),
        };
        let kind = format!("{} ", theme.text(&store.kind));
        line.extend([
            " · ".dim(),
            sidecars.into(),
            " · ".dim(),
            kind.into(),
            health,
        ]);
        let room = usize::from(left.width).saturating_sub(line.width() + 2);
        if room >= 16 {
            line.push_span(format!(" {}", theme.fit(&store.location, room)).dim());
        }
    }
    frame.render_widget(line, left);
    frame.render_widget(badges, right);
}

fn liveness(Scene { state, at, .. }: Scene) -> Span<'static> {
    let alarm = |text: String, tone| toned(text, tone).bold().reversed();
    let age = |since| span(at.saturating_duration_since(since).as_secs_f64());
    let Some(overview) = state.sidecars.stamp else {
        return toned(" connecting", Tone::Warning);
    };
    let stamp = shown_stamp(state).unwrap_or(overview);
    if state.connection_failure.is_some() {
        alarm(format!(" OFFLINE, {} old ", age(stamp.received)), Tone::Bad)
    } else if let Some(since) = state.frozen {
        alarm(format!(" FROZEN {} ", age(since)), Tone::Calm)
    } else if state.is_old(Some(stamp), at) {
        alarm(format!(" {} old ", age(stamp.received)), Tone::Warning)
    } else {
        toned(" ● live", Tone::Good)
    }
}

fn state_counts(overview: &GetOverviewResponse, width: u16) -> Line<'static> {
    let line = |gap: &str, with_zeros: bool| -> Line {
        let shown = overview.counts.iter().filter(|c| with_zeros || c.count > 0);
        let spans = shown.flat_map(|counted| {
            let name = format!(" {}{gap}", state_name(counted.state()));
            match counted.count {
                0 => ["0".dim(), name.dim()],
                n => [
                    toned(n.to_string(), state_tone(counted.state())).bold(),
                    name.into(),
                ],
            }
        });
        spans.collect()
    };
    let spacious = line("   ", true);
    if spacious.width() <= usize::from(width) + 3 {
        spacious
    } else {
        line(" ", false)
    }
}

fn draw_traffic(frame: &mut Frame, area: Rect, samples: &[TrafficSample]) {
    let recent = &samples[samples.len().saturating_sub(RECENT)..];
    let sum = |of: &dyn Fn(&TrafficSample) -> f64| recent.iter().map(of).sum::<f64>();
    let rate = |of: fn(&TrafficSample) -> f64| match sum(&of) / recent.len().max(1) as f64 {
        rate if rate < 10.0 => format!("{:.1}/s", rate.abs()),
        rate => format!("{rate:.0}/s"),
    };
    type Series = fn(&TrafficSample) -> f64;
    let messages: Series = |sample| sample.messages.into();
    let replies: Series = |sample| sample.replies.into();
    let dropped: Series = |sample| sample.dropped_drafts.into();
    let delay: Series = |sample| sample.time_to_reply.map_or(0.0, seconds);
    let mean_delay = match sum(&replies) {
        0.0 => "-".to_owned(),
        total => span(sum(&|sample| delay(sample) * replies(sample)) / total),
    };
    let charts = [
        ("messages", rate(messages), messages, Tone::Calm),
        ("replies", rate(replies), replies, Tone::Good),
        ("dropped drafts", rate(dropped), dropped, Tone::Warning),
        ("time to reply", mean_delay, delay, Tone::Manual),
    ];
    let areas: [Rect; 4] = Layout::horizontal([Fill(9), Fill(9), Fill(11), Fill(10)])
        .spacing(1)
        .areas(area);
    for ((label, figure, series, tone), area) in charts.into_iter().zip(areas) {
        let [caption, chart] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        frame.render_widget(
            Line::from(vec![label.dim(), " ".into(), figure.bold()]),
            caption,
        );
        // Newest at the right edge, on a baseline that shows the chart's extent.
        let values = samples.iter().rev().take(chart.width.into());
        let values: Vec<_> = values
            .map(|sample| (series(sample) * 1000.0) as u64)
            .collect();
        let sparkline = Sparkline::default()
            .data(values)
            .direction(ratatui::widgets::RenderDirection::RightToLeft)
            .style(Theme::style(tone));
        frame.render_widget(sparkline, chart);
        for position in chart
            .rows()
            .next_back()
            .into_iter()
            .flat_map(Rect::positions)
        {
            let cell = &mut frame.buffer_mut()[position];
            if cell.symbol() == " " {
                cell.set_symbol("▁").set_style(Theme::style(Tone::Faint));
            }
        }
    }
}

/// The gravest thing known, in one sentence.
fn health_sentence(Scene { state, .. }: Scene) -> (String, Tone) {
    let store = state
        .overview
        .as_ref()
        .and_then(|overview| overview.store.as_ref());
    if let Some(failure) = &state.connection_failure {
        return (format!("Retrying. {}", failure.cause), Tone::Bad);
    }
    if let Some(store) = store.filter(|store| !store.problem.is_empty()) {
        return (format!("Store: {}", store.problem), Tone::Bad);
    }
    if let Some(failure) = state.page_failure() {
        return (failure.cause.clone(), Tone::Bad);
    }
    let Some(findings) = &state.findings else {
        return (String::new(), Tone::Plain);
    };
    let faults = findings.iter().filter(|f| f.severity() != Severity::Ok);
    let Some(worst) = faults.clone().rev().max_by_key(|finding| finding.severity) else {
        return ("All checks pass.".to_owned(), Tone::Faint);
    };
    let more = match faults.count() - 1 {
        0 => String::new(),
        others => format!(" ({others} more under doctor)"),
    };
    (
        format!("! {}{more}", worst.message),
        severity_look(worst.severity()).1,
    )
}
