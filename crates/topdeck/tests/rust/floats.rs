//! Parses, computes with and prints floats.

fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let values: Vec<f64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let deviation = (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
    println!("{mean} {deviation:.4} {:+e} {:>12.3} {:?}", mean / 3.0, -mean, values);
    for &x in &values {
        println!("{} {} {} {} {}", x.round(), x.floor(), x as i32, x as u8, x.max(1.0).powi(x as i32 % 5));
    }
    println!("{:.9} {} {} {}", values[0].atan2(values[1]).sin(), values[0] / 0.0, (-values[0]).sqrt(), 0.1 + values[1]);
}
