//! Line charts as SVG.

use plotters::prelude::*;
use tafl_records::{Error, Result};

/// Okabe and Ito's colours, which people with any colour vision can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(213, 94, 0), RGBColor(0, 114, 178), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const PANEL_SIZE: (u32, u32) = (480, 300);
/// Kept clear above the lines, for the legend.
const LEGEND_SHARE: f64 = 0.3;

/// One chart of a figure.
#[derive(Clone, Debug)]
pub struct Panel {
    /// What it shows.
    pub title: String,
    /// Whether its values are shares from 0 to 1.
    pub is_share: bool,
    /// Named lines through points.
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

/// A figure of panels, two abreast, whose horizontal axes all measure `x_label`.
pub fn line_chart(x_label: &str, panels: &[Panel]) -> Result<String> {
    let mut svg = String::new();
    draw(&mut svg, x_label, panels).map_err(|error| Error::System(format!("a chart could not be drawn: {error}")))?;
    Ok(svg)
}

fn draw(svg: &mut String, x_label: &str, panels: &[Panel]) -> Result<(), Box<dyn std::error::Error>> {
    let rows = panels.len().div_ceil(2);
    let figure = SVGBackend::with_string(svg, (2 * PANEL_SIZE.0, rows as u32 * PANEL_SIZE.1)).into_drawing_area();
    figure.fill(&WHITE)?;
    for (panel, area) in panels.iter().zip(figure.split_evenly((rows, 2))) {
        let points = || panel.lines.iter().flat_map(|line| &line.1);
        let right = points().map(|point| point.0).fold(1e-3, f64::max);
        let top = if panel.is_share { 1.0 } else { points().map(|point| point.1).fold(1e-9, f64::max) };
        let room = if panel.lines.len() > 1 { 1.0 + LEGEND_SHARE } else { 1.05 };
        let mut builder = ChartBuilder::on(&area);
        builder.caption(&panel.title, ("sans-serif", 19)).margin(12).x_label_area_size(38).y_label_area_size(52);
        let mut chart = builder.build_cartesian_2d(0.0..right, 0.0..top * room)?;
        let y_label = |y: &f64| match panel.is_share {
            true if *y > 1.001 => String::new(),
            true => format!("{:.0}%", 100.0 * y),
            false => format!("{}", (y * 1e6).round() / 1e6),
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x_label).x_labels(7).y_labels(8).y_label_formatter(&y_label).label_style(("sans-serif", 15));
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).draw()?;
        for ((name, points), colour) in panel.lines.iter().zip(COLOURS.into_iter().cycle()) {
            let style = colour.stroke_width(2);
            let series = chart.draw_series(LineSeries::new(points.iter().copied(), style).point_size(2))?;
            series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        if panel.lines.len() > 1 {
            let mut legend = chart.configure_series_labels();
            legend
                .position(SeriesLabelPosition::UpperLeft)
                .margin(3)
                .background_style(WHITE.mix(0.8))
                .label_font(("sans-serif", 14))
                .draw()?;
        }
    }
    Ok(figure.present()?)
}
